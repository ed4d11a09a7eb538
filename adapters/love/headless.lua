-- Stands in for the screen and the speakers. Nothing is drawn, but a picture has its size and a font its widths.

local headless = {}

--- What a getter gives until its setter has been called.
local USUAL = {
  BackgroundColor = { 0, 0, 0, 1 },
  BlendMode = { "alpha", "alphamultiply" },
  BufferSize = { 1000 },
  Color = { 1, 1, 1, 1 },
  ColorMask = { true, true, true, true },
  DefaultFilter = { "linear", "linear", 1 },
  DesktopDimensions = { 1920, 1080 },
  DisplayCount = { 1 },
  DPIScale = { 1 },
  Duration = { 1 },
  Filter = { "linear", "linear", 1 },
  Fullscreen = { false, "desktop" },
  FullscreenModes = { { { width = 1920, height = 1080 } } },
  LineHeight = { 1 },
  LineJoin = { "miter" },
  LineStyle = { "smooth" },
  LineWidth = { 1 },
  Pitch = { 1 },
  PointSize = { 1 },
  Position = { 0, 0, 1 },
  RendererInfo = { "none", "0", "none", "none" },
  Stats = { setmetatable({}, { __index = function() return 0 end }) },
  Supported = { setmetatable({}, { __index = function() return true end }) },
  SystemLimits = { setmetatable({}, { __index = function() return 8192 end }) },
  Title = { "" },
  Volume = { 1 },
  Wrap = { "clamp", "clamp" },
}
USUAL.CanvasFormats = USUAL.Supported
USUAL.ImageFormats = USUAL.Supported
local UNSET_AT_FIRST = { Canvas = true, Scissor = true, Shader = true, Texture = true }
local GRAPHICS = [[applyTransform arc captureScreenshot circle clear discard draw drawInstanced drawLayer ellipse
  flushBatch intersectScissor line origin points polygon pop present print printf push rectangle replaceTransform reset
  rotate scale shear stencil translate isGammaCorrect]]
local SETTINGS = [[BackgroundColor BlendMode Canvas Color ColorMask DefaultFilter DepthMode DPIScale LineJoin LineStyle
  LineWidth MeshCullMode PointSize Scissor Shader StencilTest CanvasFormats ImageFormats RendererInfo StackDepth Stats
  Supported SystemLimits Wireframe]]

local stored = setmetatable({}, { __mode = "k" })
local screen = {}
local ANY_MODULE = {}

local function nothing() end

---@param ... any
---@return any ...
local function unchanged(...)
  return ...
end

---@param name string
---@return function method It takes its object first. A getter gives what its setter was given.
local function method_called(name)
  local verb, property = name:match("^([gs]et)(%u%w*)")
  if verb == "set" then
    local is_a_colour = property:find("Color")
    return function(object, a, b, c, d)
      stored[object] = stored[object] or {}
      local values = stored[object][property] or {}
      stored[object][property] = values
      if is_a_colour and type(a) == "table" then a, b, c, d = a[1], a[2], a[3], a[4] end
      values[1], values[2], values[3], values[4] = a, b, c, d or is_a_colour and 1 or nil
    end
  elseif verb == "get" then
    local usual = USUAL[property] or UNSET_AT_FIRST[property] and {} or { 0, 0 }
    return function(object) return unpack((stored[object] or {})[property] or usual) end
  end
  return name:find("^is%u") and function() return false end or nothing
end

---@param module table
---@param name string
---@return function
function ANY_MODULE.__index(module, name)
  local method = method_called(name)
  module[name] = method == nothing and nothing or function(a, b, c, d) return method(module, a, b, c, d) end
  return module[name]
end

---@param type_name string
---@param own table<string, function>
---@return fun(properties?: table<string, any[]>): userdata
local function maker_of(type_name, own)
  local first = newproxy(true)
  local function make(properties)
    local object = newproxy(first)
    stored[object] = properties
    return object
  end
  own.type = function() return type_name end
  own.typeOf = function(_, name) return name == type_name or name == "Object" or name == "Drawable" end
  function own.clone(object)
    local properties = {}
    for name, values in pairs(stored[object] or {}) do
      properties[name] = name == "advances" and values or { unpack(values) }
    end
    return make(properties)
  end
  getmetatable(first).__index = setmetatable(own, {
    __index = function(_, name)
      own[name] = type(name) == "string" and method_called(name) or nil
      return rawget(own, name)
    end,
  })
  return make
end

---@param width number
---@param height number
---@return table<string, number[]>
local function sized(width, height)
  local size = { width, height }
  local wide, high = { width }, { height }
  return { Width = wide, Height = high, Dimensions = size, PixelWidth = wide, PixelHeight = high, PixelDimensions = size }
end

--- A file is read once for all lives.
---@param load function
---@return function
local function remembered(load)
  local known = {}
  return function(source, ...)
    if type(source) == "userdata" then return load(source, ...) end
    local key = tostring(source) .. " " .. tostring((...))
    known[key] = known[key] or load(source, ...)
    return known[key]
  end
end

local size_of_a_picture = remembered(function(source)
  return { (type(source) == "userdata" and source:typeOf("ImageData") and source or love.image.newImageData(source)):getDimensions() }
end)

---@param rasterizer table
---@return table
local function metrics_of(rasterizer)
  local advances = setmetatable({}, {
    __index = function(known, letter)
      known[letter] = rasterizer:hasGlyphs(letter) and rasterizer:getGlyphData(letter):getAdvance() or 0
      return known[letter]
    end,
  })
  return { advances = advances, height = rasterizer:getHeight(), ascent = rasterizer:getAscent() }
end

local font_metrics = remembered(function(source, size)
  return metrics_of(size and love.font.newRasterizer(source, size) or love.font.newRasterizer(source or 12))
end)

---@param font userdata
---@param text any
---@return number
local function width_of(font, text)
  local width = 0
  for letter in tostring(text):gmatch("[^\128-\191][\128-\191]*") do
    width = width + stored[font].advances[letter]
  end
  return width
end

local make_a_font = maker_of("Font", {
  getWidth = width_of,
  getWrap = function(font, text, limit) return math.min(width_of(font, text), limit), { text } end,
  hasGlyphs = function() return true end,
})

---@param metrics table
---@return userdata
local function font_of(metrics)
  local ascent = { metrics.ascent }
  return make_a_font({ advances = metrics.advances, Height = { metrics.height }, Ascent = ascent, Baseline = ascent })
end

---@return table
local function graphics()
  local module = setmetatable({}, ANY_MODULE)
  -- Some libraries copy the module, or look for a function that only another version has.
  for name in (GRAPHICS .. " " .. SETTINGS:gsub("%w+", "get%0 set%0")):gmatch("%w+") do
    module[name] = module[name]
  end
  setmetatable(module, nil)
  local make_an_image = maker_of("Image", {})
  local make_a_canvas = maker_of("Canvas", {
    renderTo = function(_, draw, ...) draw(...) end,
    newImageData = function(canvas) return love.image.newImageData(canvas:getDimensions()) end,
  })
  local make_a_quad = maker_of("Quad", {})
  local make_a_text = maker_of("Text", {})
  local counting = { add = function() return 1 end, hasUniform = function() return true end }
  for _, name in ipairs({ "SpriteBatch", "ParticleSystem", "Mesh", "Shader", "Video", "ArrayImage" }) do
    local make = maker_of(name, { add = counting.add, hasUniform = counting.hasUniform })
    module["new" .. name] = function(texture) return make({ Texture = { texture } }) end
  end
  function module.newImage(source) return make_an_image(sized(unpack(size_of_a_picture(source)))) end
  function module.newCanvas(width, height) return make_a_canvas(sized(width or screen.width, height or screen.height)) end
  function module.newQuad(x, y, width, height, ...)
    return make_a_quad({ Viewport = { x, y, width, height }, TextureDimensions = { ... } })
  end
  function module.newFont(source, size) return font_of(font_metrics(source, type(size) == "number" and size or nil)) end
  function module.newImageFont(source, glyphs, spacing)
    local picture = type(source) == "string" and love.image.newImageData(source) or source
    return font_of(metrics_of(love.font.newImageRasterizer(picture, glyphs, spacing or 0)))
  end
  function module.newText(font, text) return make_a_text(sized(width_of(font, text or ""), font:getHeight())) end
  function module.setFont(font) screen.font = font end
  function module.getFont() return screen.font end
  function module.setNewFont(...)
    screen.font = module.newFont(...)
    return screen.font
  end
  function module.getWidth() return screen.width end
  function module.getHeight() return screen.height end
  function module.getDimensions() return screen.width, screen.height end
  function module.isActive() return true end
  module.getPixelWidth, module.getPixelHeight = module.getWidth, module.getHeight
  module.getPixelDimensions, module.isCreated = module.getDimensions, module.isActive
  module.validateShader, module.transformPoint, module.inverseTransformPoint = module.isActive, unchanged, unchanged
  return module
end

---@param window table As the game's conf.lua has it.
function headless.install(window)
  local make_a_source = maker_of("Source", { tell = function() return 0 end })
  local function yes() return true end
  local function set_mode(width, height)
    screen.width = (tonumber(width) or 0) > 0 and math.floor(width) or USUAL.DesktopDimensions[1]
    screen.height = (tonumber(height) or 0) > 0 and math.floor(height) or USUAL.DesktopDimensions[2]
    return true
  end
  love.graphics = graphics()
  love.audio = setmetatable({ newSource = function() return make_a_source() end }, ANY_MODULE)
  love.window = setmetatable({ setMode = set_mode, updateMode = set_mode, isOpen = yes, isVisible = yes }, ANY_MODULE)
  love.window.getMode = function() return screen.width, screen.height, window end
  love.window.toPixels, love.window.fromPixels = unchanged, unchanged
  for _, name in ipairs({ "keyboard", "mouse", "joystick", "touch" }) do
    love[name] = setmetatable({}, ANY_MODULE)
  end
  love.keyboard.getKeyFromScancode, love.keyboard.getScancodeFromKey = unchanged, unchanged
  for _, name in ipairs({ "graphics", "audio", "window", "keyboard", "mouse", "joystick", "touch" }) do
    package.loaded["love." .. name] = love[name]
  end

  function headless.begin_a_life()
    set_mode(window.width, window.height)
    for _, name in ipairs({ "graphics", "audio", "window" }) do
      stored[love[name]] = nil
    end
    screen.font = love.graphics.newFont(12)
  end
end

function headless.begin_a_life() end

return headless
