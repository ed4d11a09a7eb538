"use strict";

const globals = require("globals");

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
  {
    files: ["adapters/browser/*.js", "tests/games/unedited/**/*.js"],
    languageOptions: { sourceType: "module", globals: globals.browser },
  },
];
