local RUN_SPEED = 110
local JUMP_SPEED = 330
local DART_PX = 10

local is_down = love.keyboard.isDown
local world, player, coin, picture, is_darting

---@param kind string
---@param x number
---@param y number
---@param width number
---@param height number
---@return table fixture
local function box(kind, x, y, width, height)
  local body = love.physics.newBody(world, x + width / 2, y + height / 2, kind)
  local fixture = love.physics.newFixture(body, love.physics.newRectangleShape(width, height))
  body:setFixedRotation(true)
  fixture:setFriction(0)
  return fixture
end

--- Each run of cells in a row is one body.
---@param cells string
---@param name string
local function build(cells, name)
  local row = 0
  for line in cells:gmatch("%d[%d,]+") do
    for first, after in line:gsub(",", ""):gmatch("()1+()") do
      box("static", (first - 1) * 16, row * 16, (after - first) * 16, 16):setUserData(name)
    end
    row = row + 1
  end
end

local function begin()
  local visits = tonumber(love.filesystem.read("visits") or 0)
  love.filesystem.write("visits", tostring(visits + 1))
  world = love.physics.newWorld(0, 900)
  local next_layer = love.filesystem.read("level.tmj"):gmatch('"data": %[(.-)%]')
  build(next_layer(), "wall")
  build(next_layer(), "ledge")
  coin = box("static", 116, 80, 8, 8)
  coin:setSensor(true)
  coin:setUserData("coin")
  player = box("dynamic", 32, 129 - 40 * visits, 12, 14):getBody()
  world:setCallbacks(function(a, b)
    if a == coin or b == coin then coin:destroy() end
  end, nil, function(a, b, contact)
    local ledge = a:getUserData() == "ledge" and a or b:getUserData() == "ledge" and b
    if ledge and player:getY() + 14 > ledge:getBody():getY() then contact:setEnabled(false) end
  end)
end

function love.load()
  picture = love.graphics.newImage("block.png")
end

---@param key string
function love.keypressed(key)
  if key == "return" and not world then begin() end
  if not world then return end
  local speed_x, speed_y = player:getLinearVelocity()
  if key == "space" and math.abs(speed_y) < 0.01 then player:setLinearVelocity(speed_x, -JUMP_SPEED) end
  is_darting = key == "x"
  if key == "q" then error("the planted error") end
end

function love.update()
  if not world then return end
  local way = (is_down("right") and 1 or 0) - (is_down("left") and 1 or 0)
  player:setLinearVelocity(way * RUN_SPEED, select(2, player:getLinearVelocity()))
  world:update(love.timer.getDelta())
  if is_darting then player:setX(player:getX() + DART_PX) end
  is_darting = false
end

function love.draw()
  if world then love.graphics.draw(picture, player:getX() - picture:getWidth() / 2, player:getY() - 8) end
end
