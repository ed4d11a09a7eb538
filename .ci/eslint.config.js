"use strict";

module.exports = [
  {
    languageOptions: {
      sourceType: "commonjs",
      globals: { console: "readonly", process: "readonly", setImmediate: "readonly", setTimeout: "readonly", URL: "readonly" },
    },
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-undef": "error",
      "no-unreachable": "error",
      "no-unused-vars": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
