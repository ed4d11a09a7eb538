// Stands in for WebGL where nothing is drawn. The game takes the same paths as on a real screen, and starts far sooner.

const TEXTURE_UNITS = 16;
const LARGEST_PX = 16384;

/**
 * @param {any} kind The interface of a context.
 * @param {HTMLCanvasElement} canvas
 * @returns {any}
 */
function contextOf(kind, canvas) {
  const context = Object.create(kind.prototype);
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(kind.prototype))) {
    if (typeof value !== "function" || name === "constructor") continue;
    context[name] = /^create|^getUniformLocation/.test(name) ? () => ({}) : () => {};
  }
  const parameters = {
    [kind.MAX_TEXTURE_SIZE]: LARGEST_PX,
    [kind.MAX_RENDERBUFFER_SIZE]: LARGEST_PX,
    [kind.VERSION]: "WebGL 1.0",
    [kind.VIEWPORT]: [0, 0, canvas.width, canvas.height],
    [kind.SCISSOR_BOX]: [0, 0, canvas.width, canvas.height],
  };
  const isACount = (/** @type {number} */ name) => name === kind.ACTIVE_UNIFORMS || name === kind.ACTIVE_ATTRIBUTES;
  Object.defineProperties(context, {
    canvas: { value: canvas },
    drawingBufferWidth: { get: () => canvas.width },
    drawingBufferHeight: { get: () => canvas.height },
  });
  return Object.assign(context, {
    getParameter: (/** @type {number} */ name) => parameters[name] ?? TEXTURE_UNITS,
    getProgramParameter: (/** @type {any} */ _, /** @type {number} */ name) => (isACount(name) ? 0 : true),
    getShaderParameter: () => true,
    getShaderPrecisionFormat: () => ({ precision: 23, rangeMin: 127, rangeMax: 127 }),
    getAttribLocation: () => 0,
    getContextAttributes: () => ({ stencil: true }),
    getSupportedExtensions: () => ["ANGLE_instanced_arrays", "OES_vertex_array_object", "OES_standard_derivatives"],
    getExtension: () => new Proxy({}, { get: () => () => ({}) }),
    getError: () => kind.NO_ERROR,
    checkFramebufferStatus: () => kind.FRAMEBUFFER_COMPLETE,
  });
}

/** @param {any} page */
export function standInForWebGl(page) {
  const { getContext } = page.HTMLCanvasElement.prototype;
  const contexts = new WeakMap();
  page.HTMLCanvasElement.prototype.getContext = function (/** @type {string} */ name, /** @type {any} */ options) {
    if (!name.includes("webgl")) return getContext.call(this, name, options);
    const kind = name === "webgl2" ? page.WebGL2RenderingContext : page.WebGLRenderingContext;
    if (!contexts.has(this)) contexts.set(this, contextOf(kind, this));
    return contexts.get(this);
  };
}
