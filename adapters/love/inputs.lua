-- The keyboard, the mouse and the event queue, however the game reads them.

local json = require("json")

local inputs = {}

local OUR_NAMES = { ["return"] = "Enter", lshift = "Shift", lctrl = "Ctrl", lalt = "Alt" }
local LOVES_NAMES = { enter = "return", shift = "lshift", ctrl = "lctrl", alt = "lalt" }
local NAMED_KEYS = " left right up down space return escape tab backspace lshift rshift lctrl rctrl lalt ralt "

local queue, held, keys, scancodes, buttons, pointer

---@param key string
---@return string
function inputs.control_of(key)
  return "key:" .. (OUR_NAMES[key] or key:gsub("^%l", string.upper))
end

--- The keys that the scripts spell, as `"x"` or `"key:x"`.
---@param sources string[]
---@return table[]
function inputs.controls_in(sources)
  local names, is_listed = {}, {}
  for _, source in ipairs(sources) do
    for key in source:gmatch("[\"':](%l+)[\"']") do
      if not is_listed[key] and (#key == 1 or NAMED_KEYS:find(" " .. key .. " ", 1, true)) then
        is_listed[key] = true
        names[#names + 1] = key
      end
    end
  end
  table.sort(names)
  for at, key in ipairs(names) do
    names[at] = { name = inputs.control_of(key) }
  end
  return names
end

---@param event any[] Its name and its arguments.
local function give(event)
  local name = event[1]
  queue[#queue + 1] = event
  if name == "keypressed" or name == "keyreleased" then
    keys[event[2]] = name == "keypressed" or nil
    scancodes[event[3]] = name == "keypressed" or nil
  elseif name:find("^mouse") then
    pointer = { event[2], event[3] }
    if name ~= "mousemoved" then buttons[event[4]] = name == "mousepressed" or nil end
  end
end

---@param control string
---@param is_down boolean
---@return string? fault
local function press(control, is_down)
  local x, y = control:match("^click:(%d+),(%d+)$")
  if x then
    give({ "mousemoved", tonumber(x), tonumber(y), 0, 0, false })
    give({ is_down and "mousepressed" or "mousereleased", tonumber(x), tonumber(y), 1, false, 1 })
    return nil
  end
  local key = control:lower():match("^key:(.+)")
  if not key then return "a LÖVE game has keys, and no " .. control end
  key = LOVES_NAMES[key] or key
  give({ is_down and "keypressed" or "keyreleased", key, key, false })
  return nil
end

---@param step { events?: string[], release?: string[], keys: string[] }
---@return string? fault
function inputs.hold(step)
  local is_wanted, was_held = {}, {}
  for _, text in ipairs(step.events or {}) do
    give(json.decode(text))
  end
  for _, control in ipairs(step.release or {}) do
    press(control, false)
  end
  for _, control in ipairs(step.keys) do
    is_wanted[control] = true
  end
  for _, control in ipairs(held) do
    was_held[control] = true
    if not is_wanted[control] then press(control, false) end
  end
  held = step.keys
  for _, control in ipairs(held) do
    local fault = not was_held[control] and press(control, true)
    if fault then return fault end
  end
  return nil
end

--- A button may heed a click only once it has seen the pointer on it.
---@param step { keys: string[] }?
function inputs.point_ahead_of(step)
  for _, control in ipairs(step and step.keys or {}) do
    local x, y = control:match("^click:(%d+),(%d+)$")
    if x then give({ "mousemoved", tonumber(x), tonumber(y), 0, 0, false }) end
  end
end

function inputs.release_everything()
  inputs.hold({ keys = {} })
  for key in require("order").pairs(keys) do
    give({ "keyreleased", key, key })
  end
end

function inputs.begin_a_life()
  queue, held, keys, scancodes, buttons, pointer = {}, {}, {}, {}, {}, { 0, 0 }
end

---@param down table
---@param first any
---@param ... any
---@return boolean
local function has_any(down, first, ...)
  if type(first) == "table" then return has_any(down, unpack(first)) end
  return first ~= nil and (down[first] or has_any(down, ...))
end

---@return any ...
local function next_event()
  return unpack(table.remove(queue, 1) or {})
end

function inputs.install()
  function love.event.poll() return next_event end
  function love.event.push(...) queue[#queue + 1] = { ... } end
  function love.event.clear() queue = {} end
  function love.event.quit(status) queue[#queue + 1] = { "quit", status } end
  function love.keyboard.isDown(...) return has_any(keys, ...) end
  function love.keyboard.isScancodeDown(...) return has_any(scancodes, ...) end
  function love.mouse.isDown(...) return has_any(buttons, ...) end
  function love.mouse.getPosition() return pointer[1], pointer[2] end
  function love.mouse.getX() return pointer[1] end
  function love.mouse.getY() return pointer[2] end
  function love.window.hasFocus() return true end
  love.window.hasMouseFocus = love.window.hasFocus
  if love.joystick then
    function love.joystick.getJoysticks() return {} end
    function love.joystick.getJoystickCount() return 0 end
  end
  if love.touch then
    function love.touch.getTouches() return {} end
  end
end

return inputs
