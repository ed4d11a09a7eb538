-- A LÖVE platformer with a dash. With PLANTED_BUG set, a move tests only where it ends.

local TILE_PX = 16
local WIDTH, HEIGHT = 12, 14
local GRAVITY, RUN_SPEED, JUMP_SPEED = 1000, 110, 350
local DASH_SPEED, DASH_S = 700, 0.1
local LONGEST_STRIDE_PX = os.getenv("PLANTED_BUG") and math.huge or 4

---@type table<integer, boolean>
local is_solid = {}
local columns = 0
local player = {}

---@param path string
local function load_level(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  columns = tonumber(text:match('"width": (%d+)'))
  local index = 0
  for tile in text:match('"data": %[(.-)%]'):gmatch("%d+") do
    is_solid[index] = tile ~= "0"
    index = index + 1
  end
end

---@param x number
---@param y number
---@return boolean
local function hits_a_wall(x, y)
  for row = math.floor(y / TILE_PX), math.ceil((y + HEIGHT) / TILE_PX) - 1 do
    for column = math.floor(x / TILE_PX), math.ceil((x + WIDTH) / TILE_PX) - 1 do
      if is_solid[row * columns + column] then return true end
    end
  end
  return false
end

---@param axis "x"|"y"
---@param by number
---@return boolean is_blocked
local function move(axis, by)
  local length = axis == "x" and WIDTH or HEIGHT
  local strides = math.max(1, math.ceil(math.abs(by) / LONGEST_STRIDE_PX))
  for _ = 1, strides do
    local to = player[axis] + by / strides
    player[axis] = to
    if hits_a_wall(player.x, player.y) then
      local behind = (math.ceil((to + length) / TILE_PX) - 1) * TILE_PX - length
      player[axis] = by > 0 and behind or (math.floor(to / TILE_PX) + 1) * TILE_PX
      return true
    end
  end
  return false
end

---@param key string
function love.keypressed(key)
  if key == "space" and player.is_grounded then player.vy = -JUMP_SPEED end
  if key == "x" and player.is_grounded then player.dash_left_s = DASH_S end
end

---@param dt number
function love.update(dt)
  local direction = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
  player.vx = direction * (player.dash_left_s > 0 and DASH_SPEED or RUN_SPEED)
  player.dash_left_s = player.dash_left_s - dt
  player.vy = player.vy + GRAVITY * dt
  move("x", player.vx * dt)
  local is_blocked = move("y", player.vy * dt)
  player.is_grounded = is_blocked and player.vy > 0
  if is_blocked then player.vy = 0 end
end

function love.load()
  require("tileprobe").serve({
    size = { WIDTH, HEIGHT },
    reset = function(level, x, y)
      if columns == 0 then load_level(level) end
      player = { x = x or 32, y = y or 178, vx = 0, vy = 0, is_grounded = false, dash_left_s = 0 }
    end,
    state = function() return player.x, player.y, player.vx, player.vy, player.is_grounded end,
  })
end
