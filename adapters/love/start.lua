-- Sets LÖVE up as the game's own conf.lua asks, and takes the place of its main loop.

local HAS_A_WINDOW = os.getenv("TILEPROBE_WINDOW") ~= nil
local UNUSED_WITHOUT_A_WINDOW = { "window", "graphics", "audio", "joystick", "keyboard", "mouse", "touch", "video" }
--- The launcher needs these, whether the game does or not.
local NEEDED = { "system", "math", "timer", "event", "font", "image", "keyboard", "mouse" }

local configuration

if love.filesystem.getInfo("tileprobe/game_conf.lua") then
  assert(loadstring(love.filesystem.read("tileprobe/game_conf.lua"), "@conf.lua"))()
end
local configure = love.conf

---@param wanted table
function love.conf(wanted)
  if configure then configure(wanted) end
  configuration = wanted
  -- Each process has saves of its own, wherever this system keeps them.
  wanted.identity = os.getenv("TILEPROBE_HOME"):match("[^/\\]+$")
  wanted.console = false
  -- A window of its own would ask whether to go on.
  wanted.version = love._version
  wanted.window = wanted.window or {}
  wanted.window.vsync = 0
  for _, name in ipairs(NEEDED) do
    wanted.modules[name] = true
  end
  for _, name in ipairs(HAS_A_WINDOW and {} or UNUSED_WITHOUT_A_WINDOW) do
    wanted.modules[name] = false
  end
end

---@param message any
function love.errorhandler(message)
  io.stderr:write(debug.traceback(), "\nError: ", tostring(message), "\n")
  os.exit(1)
end

function package.preload.main()
  package.preload.main = nil
  local usual_run = love.run
  function love.run()
    love.run = usual_run
    if not HAS_A_WINDOW then require("headless").install(configuration.window) end
    require("driver").serve(HAS_A_WINDOW)
  end
end

return {}
