-- One life of the game: its globals, its clock, its chance and its saves, all as they were before it first ran.

local headless = require("headless")
local inputs = require("inputs")
local order = require("order")
local scripts = require("scripts")

local FRAME_S = 1 / 60

local stage = {
  --- Of the last frame, which a game's own sleep makes longer.
  frame_s = FRAME_S,
  has_quit = false,
  ---@type { file: string, line: integer?, message: string }?
  fault = nil,
}

--- Any day will do, as long as it is always the same.
local EPOCH_S = 1700000000
--- A loop that only watches the clock would never end.
local MOST_READINGS_IN_A_FRAME = 100000
--- A longer sleep is a pause, and not the pace of a loop.
local LONGEST_FRAME_S = 0.1
local UNREACHABLE = "the network is unreachable"

local now_s, readings = 0, 0
--- How often the loop has gone round in this frame.
local laps = 0
--- Where a loop asks for events at each of its fixed steps and not at each lap, a frame is such a step.
---@type number?
local own_step_s = nil
local game
local written = {}
--- By table, all that it held before the game ran.
local pristine = {}
--- The game may replace any of these.
local files = {}
for name, call in pairs(love.filesystem) do
  files[name] = call
end

---@return number
local function read_the_clock()
  readings = readings + 1
  if readings > MOST_READINGS_IN_A_FRAME then now_s = now_s + FRAME_S / 100 end
  return now_s
end

local function take_the_clock()
  love.timer.getTime, _G.os.clock = read_the_clock, read_the_clock
  function love.timer.getDelta() return stage.frame_s end
  love.timer.getAverageDelta = love.timer.getDelta
  function love.timer.step()
    laps = laps + 1
    return stage.frame_s
  end
  function love.timer.getFPS() return stage.rate() end
  function love.timer.sleep(seconds) now_s = now_s + math.max(seconds, 0) end
  function _G.os.time(date) return date and os.time(date) or EPOCH_S + math.floor(now_s) end
  function _G.os.date(format, time) return os.date(format, time or _G.os.time()) end
  function love.event.pump()
    if coroutine.running() == game then coroutine.yield() end
  end
end

local function take_the_saves()
  function love.filesystem.setIdentity() end
  function _G.io.open(path, mode)
    if not written[path] and (mode or "r"):find("[wa+]") then
      written[path] = os.getenv("TILEPROBE_HOME") .. "/" .. path:gsub("%W", "_")
      os.remove(written[path])
    end
    return io.open(written[path] or path, mode)
  end
  function _G.io.lines(path, ...) return io.lines(written[path] or path, ...) end
  function _G.os.remove(path) return os.remove(written[path] or "") end
  function _G.os.rename(old, new)
    if not written[old] then return nil, old .. ": Read-only file system" end
    written[new], written[old] = written[old], nil
    return true
  end
  function _G.os.exit() love.event.quit() end
  function love.system.openURL() return false end
end

local function take_the_network()
  local function refuse() return nil, UNREACHABLE end
  local socket = _G.require("socket")
  socket.gettime = function() return EPOCH_S + read_the_clock() end
  if os.getenv("TILEPROBE_OFFLINE") then
    socket.tcp, socket.tcp4, socket.tcp6, socket.udp, socket.udp4, socket.udp6 = refuse, refuse, refuse, refuse, refuse, refuse
    _G.require("enet").host_create = refuse
    _G.os.execute, _G.io.popen = refuse, refuse
  end
  _G.socket, _G.enet = nil, nil
end

--- A type can be declared only once in a process.
local function allow_types_again()
  local ffi = _G.require("ffi")
  local declare, give_methods = ffi.cdef, ffi.metatype
  function ffi.cdef(...) pcall(declare, ...) end
  function ffi.metatype(name, methods)
    local is_new, made = pcall(give_methods, name, methods)
    return is_new and made or ffi.typeof(name)
  end
end

---@param holder table
local function remember(holder)
  local contents = {}
  for key, value in pairs(holder) do
    contents[key] = value
  end
  pristine[holder] = { contents = contents, metatable = debug.getmetatable(holder) }
end

function stage.install()
  for _, install in ipairs({ take_the_clock, take_the_saves, take_the_network, allow_types_again }) do
    install()
  end
  inputs.install()
  order.install()
  scripts.install()
  package.loaded.main = nil
  for _, holder in ipairs({ _G, love, package }) do
    for _, member in pairs(holder) do
      if type(member) == "table" then remember(member) end
    end
  end
  remember(getmetatable(""))
end

---@param folder string
---@param visit fun(path: string)
local function for_each_save(folder, visit)
  for _, name in ipairs(files.getDirectoryItems(folder)) do
    local path = folder .. "/" .. name
    if files.getRealDirectory(path) == files.getSaveDirectory() then
      for_each_save(path, visit)
      visit(path)
    end
  end
end

---@return fun() undo It puts the saves back as they are now.
function stage.note_the_saves()
  local contents = {}
  for_each_save("", function(path) contents[path] = files.read(path) or false end)
  return function()
    for_each_save("", function(path)
      if contents[path] ~= false then files.remove(path) end
    end)
    for path, text in pairs(contents) do
      if text then files.write(path, text) end
    end
  end
end

local function run_the_game()
  _G.require("main")
  local frame = love.run()
  while frame and not frame() do
    readings = 0
  end
end

---@param changes table[] Of the game's own numbers.
function stage.begin(changes)
  for holder, was in pairs(pristine) do
    for key in pairs(holder) do
      rawset(holder, key, was.contents[key])
    end
    for key, value in pairs(was.contents) do
      rawset(holder, key, value)
    end
    debug.setmetatable(holder, was.metatable)
  end
  for_each_save("", files.remove)
  now_s, readings, written = 0, 0, {}
  laps, own_step_s = 1, nil
  stage.has_quit, stage.fault, stage.frame_s = false, nil, FRAME_S
  math.randomseed(0)
  love.math.setRandomSeed(0)
  headless.begin_a_life()
  inputs.begin_a_life()
  scripts.begin_a_life(changes)
  game = coroutine.create(run_the_game)
end

---@param message string
---@return table
local function fault_of(message)
  local file, line, cause = message:match("^(.-%.lua):(%d+): (.*)")
  local level = 0
  while not scripts.sources[file] and debug.getinfo(game, level) do
    local info = debug.getinfo(game, level, "Sl")
    file, line, level = info.source:sub(2), info.currentline, level + 1
  end
  return { file = scripts.sources[file] and file or "main.lua", line = tonumber(line), message = cause or message }
end

---@return integer
function stage.rate()
  return math.floor(1 / math.min(own_step_s or stage.frame_s, LONGEST_FRAME_S) + 0.5)
end

--- Resumes the game, and notes how much time it hands to `update`.
---@return boolean, any
local function resume_and_note_its_step()
  local update, stepped_s = love.update, 0
  local function noting(dt, ...)
    stepped_s = stepped_s + (tonumber(dt) or 0)
    return update(dt, ...)
  end
  love.update = update and noting
  local is_well, message = coroutine.resume(game)
  if love.update == noting then love.update = update end
  if stepped_s > 0 then own_step_s = stepped_s end
  return is_well, message
end

--- Up to where the game next asks for events.
function stage.play_a_frame()
  if stage.has_quit then return end
  local began_s = now_s
  local resume = (laps == 1 and not own_step_s) and coroutine.resume or resume_and_note_its_step
  laps = 0
  local is_well, message = resume(game)
  stage.frame_s = math.max(now_s - began_s, FRAME_S)
  now_s, readings = began_s + stage.frame_s, 0
  stage.has_quit = coroutine.status(game) == "dead"
  if not is_well then
    stage.fault = fault_of(tostring(message))
    io.stderr:write(debug.traceback(game), "\nError: ", tostring(message), "\n")
  end
end

return stage
