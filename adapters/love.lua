-- Lets tileprobe play a LÖVE game in which `--love` does not find the player. MIT licence.
--
-- Save this as tileprobe.lua beside main.lua, and end love.load with:
--
--   require("tileprobe").serve({
--     size = { 12, 14 },
--     reset = function(level, x, y) ... end,
--     state = function() return player.x, player.y, player.vx, player.vy, player.grounded end,
--   })
--
-- It returns at once unless tileprobe started the game:
--
--   tileprobe hunt level.tmx --game 'love .'
--
-- Each frame it presses keys and calls your love.update. Positions are the top-left corner of the
-- player's box, in map pixels with y down.

---@class TileprobeGame
---@field size number[] The width and height of the player's box.
---@field reset fun(level: string, x?: number, y?: number, name?: string) Begins afresh, at rest there or at your spawn.
---@field state fun(): number?, number?, number?, number?, boolean? Nothing once the player has died or left.
---@field rate? number Frames a second, 60 by default.
---@field any_dt? boolean False if your game has a fixed step.
---@field keys? table<string, string> LÖVE's name for each of left, right, up, down, jump and dash.

local USUAL_KEYS = { left = "left", right = "right", up = "up", down = "down", jump = "space", dash = "x" }
local KEY_ORDER = { "left", "right", "up", "down", "jump", "dash" }

---@type table<string, boolean>
local held = {}
local clock_s, step_s = 0, 0
--- Of the level, where its file has several.
local level_name

---@param ... string
---@return boolean
local function is_down(...)
  for _, key in ipairs({ ... }) do
    if held[key] then return true end
  end
  return false
end

---@param game TileprobeGame
---@param request string Its "keys" are held from now on.
local function press(game, request)
  local names = request:match('"keys":%[(.-)%]') or ""
  local wanted = {}
  for name in names:gmatch('"(%a+)"') do
    wanted[(game.keys or {})[name] or USUAL_KEYS[name]] = true
  end
  for _, name in ipairs(KEY_ORDER) do
    local key = (game.keys or {})[name] or USUAL_KEYS[name]
    if wanted[key] ~= held[key] then
      held[key] = wanted[key]
      local handler = love[wanted[key] and "keypressed" or "keyreleased"]
      if handler then handler(key, key, false) end
    end
  end
end

---@param game TileprobeGame
---@param request string
---@return string
local function step(game, request)
  local dt = tonumber(request:match('"dt":([^,}]+)'))
  local rows = {}
  press(game, request)
  for frame = 1, tonumber(request:match('"frames":(%d+)')) do
    clock_s, step_s = clock_s + dt, dt
    love.update(dt)
    local x, y, vx, vy, is_grounded = game.state()
    if not x then return '{"frames":[' .. table.concat(rows, ",") .. '],"ended":true}' end
    rows[frame] = ("[%.9g,%.9g,%.9g,%.9g,%s]"):format(x, y, vx, vy, is_grounded and "true" or "false")
  end
  return '{"frames":[' .. table.concat(rows, ",") .. "]}"
end

---@param game TileprobeGame
---@param level string
---@param request string
---@return string
local function reset(game, level, request)
  press(game, "")
  clock_s = 0
  math.randomseed(0)
  love.math.setRandomSeed(0)
  local x, y = request:match('"at":%[([^,]+),([^%]]+)%]')
  game.reset(level, tonumber(x), tonumber(y), level_name)
  return ('{"at":[%.9g,%.9g]}'):format(game.state())
end

---@param game TileprobeGame
local function answer_requests(game)
  local level = ""
  for request in io.lines() do
    local deed = request:match('"do":"(%a+)"')
    local reply = '{"error":"unknown request"}'
    if deed == "hello" then
      level = request:match('"level":"(.-[^\\])"'):gsub("\\(.)", "%1")
      level_name = request:match('"name":"(.-[^\\])"')
      local traits = '{"protocol":1,"size":[%g,%g],"rate":%g,"any_dt":%s}'
      reply = traits:format(game.size[1], game.size[2], game.rate or 60, tostring(game.any_dt ~= false))
    elseif deed == "reset" then
      reply = reset(game, level, request)
    elseif deed == "step" then
      reply = step(game, request)
    end
    io.write("\ntileprobe ", reply, "\n")
    io.flush()
  end
end

---@param game TileprobeGame
local function serve(game)
  if not os.getenv("TILEPROBE") then return end
  love.keyboard.isDown = is_down
  love.keyboard.isScancodeDown = is_down
  love.timer.getDelta = function() return step_s end
  love.timer.getTime = function() return clock_s end
  local read = love.filesystem.read
  love.filesystem.read = function(path, ...)
    local source = love.filesystem.getSource():gsub("/%.?$", "") .. "/"
    return read(path:sub(1, #source) == source and path:sub(#source + 1) or path, ...)
  end
  -- LÖVE's error screen would wait for ever, and look like a hang.
  local has_ended_well, trace = xpcall(answer_requests, debug.traceback, game)
  if not has_ended_well then io.stderr:write(trace, "\n") end
  os.exit(has_ended_well and 0 or 1)
end

return { serve = serve }
