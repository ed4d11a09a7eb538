-- The worlds of bump.lua. What stops the player is what the game's own filter says as the player comes near.

local bodies = require("bodies")
local moves = require("moves")
local order = require("order")
local scripts = require("scripts")
local things = require("things")

local bump = { spaces = {} }

local STOPPING = { slide = true, touch = true, bounce = true }
local FLUSH_PX = 0.01

local Space = {}
Space.__index = Space

---@param width number
---@param height number
---@param is_one_way boolean
---@return table[]
local function shapes_of(width, height, is_one_way)
  return { { rect = { width, height }, at = things.placing(width / 2, height / 2), one_way = is_one_way } }
end

---@param item any
function Space:add(item)
  local world, body = self.world, bodies.being_made(item)
  order.age_of(item)
  body.space, body.item = self, item
  function body.is_there() return self.by_item[item] == body end
  function body.box()
    body.rect = world.rects[item] or body.rect
    return body.rect.x, body.rect.y, body.rect.w, body.rect.h
  end
  function body.shift(by_x, by_y)
    local x, y = body.box()
    world:update(item, x + by_x, y + by_y)
    bodies.shift_the_records_of(item, by_x, by_y)
  end
  function body.placing()
    local x, y = body.box()
    return things.placing(x, y)
  end
  function body.describe()
    local _, _, width, height = body.box()
    local sort = self:sort_of(body)
    local role = body == self.player and "player" or sort == "area" and "area" or body.is_free and "actor" or "ground"
    local shapes = shapes_of(width, height, role ~= "player" and sort == "one-way")
    return { type = "bump item", role = role, shapes = shapes, family = self.has_a_filter and body.family or nil }
  end
  function body.is_an_area() return self:sort_of(body) == "area" end
  body.box()
  self.by_item[item] = body
  table.insert(self.bodies, body)
  if self.player then things.add(body, body.name) end
end

---@param body Body
---@return string
function Space:sort_of(body)
  return things.sort_of(body.family) or self.has_a_filter and "area" or "solid"
end

---@param player Body
function Space:follow(player)
  self.player = player
  for _, body in ipairs(self.bodies) do
    if body.is_there() then things.add(body, body.name) end
  end
end

function Space:note_a_filter()
  if self.has_a_filter then return end
  self.has_a_filter = true
  for _, body in ipairs(things.all()) do
    things.note_a_change(body)
  end
end

--- Only a check that the player then moves by says what stops it. Any other may be a probe for a ladder.
---@param x number
---@param y number
function Space:note_the_check_that_led_to(x, y)
  local taken
  for _, check in ipairs(self.checks) do
    if check.slide.to[1] == x and check.slide.to[2] == y then taken = check end
  end
  self.checks = {}
  if not taken then return end
  for other, response in pairs(self.has_a_filter and taken.responses or {}) do
    local body = self.by_item[other]
    -- A response of the game's own may do either.
    if body and response and response ~= "cross" then things.learn(body.family, true) end
    if body and not STOPPING[response] then things.learn(body.family, false) end
  end
  table.insert(self.slides, taken.slide)
  self:note(taken.collisions)
end

--- A collision with what the player ends up against is a contact. With anything else, it is in an area.
---@param collisions table[]
function Space:note(collisions)
  for _, collision in ipairs(collisions) do
    local body = self.by_item[collision.other]
    if body and collision.type == "cross" then
      self.crossed[#self.crossed + 1] = body
    elseif body then
      self.met[#self.met + 1] = { body = body, normal = { collision.normal.x, collision.normal.y } }
    end
  end
end

---@param detail table
---@return boolean is_grounded
---@return Body[] areas
function Space:tell(detail)
  local x, y, width, height = self.player.box()
  local areas, is_grounded = self.crossed, false
  detail.slides, detail.contacts = self.slides, {}
  for _, met in ipairs(self.met) do
    local left, top, wide, high = met.body.box()
    local at = { math.min(math.max(x + width / 2, left), left + wide), math.min(math.max(y + height / 2, top), top + high) }
    table.insert(detail.contacts, { thing = met.body.id, with = met.body.node, at = at, normal = met.normal })
    is_grounded = is_grounded or met.normal[2] < 0
  end
  for _, item in ipairs((self.world:queryRect(x, y, width, height + 2 * FLUSH_PX))) do
    local body = self.by_item[item]
    if body ~= self.player and self:sort_of(body) == "area" then
      areas[#areas + 1] = body
    elseif body ~= self.player then
      is_grounded = is_grounded or math.abs(body.rect.y - y - height) < FLUSH_PX
    end
  end
  table.sort(areas, function(a, b) return a.id < b.id end)
  detail.idle = not self.has_been_moved
  self.slides, self.checks, self.met, self.crossed, self.has_been_moved = {}, {}, {}, {}, false
  return is_grounded, areas
end

---@param world table
local function watch(world)
  local space = setmetatable({ world = world, by_item = {}, bodies = {}, slides = {}, checks = {}, met = {}, crossed = {} }, Space)
  local add, remove, update, move, check = world.add, world.remove, world.update, world.move, world.check
  local function is_the_player(item) return space.player and space.player.item == item end
  table.insert(bump.spaces, space)

  function world.add(self, item, ...)
    add(self, item, ...)
    space:add(item)
    return item
  end
  function world.remove(self, item)
    remove(self, item)
    if space.by_item[item].id then things.remove(space.by_item[item]) end
    space.by_item[item] = nil
  end
  function world.update(self, item, ...)
    local body = space.by_item[item]
    if not (body and body.id) then return update(self, item, ...) end
    local x, y, width, height = body.box()
    update(self, item, ...)
    local rect = body.rect
    if rect.w ~= width or rect.h ~= height then things.note_a_change(body) end
    if rect.x ~= x or rect.y ~= y then things.note_a_move(body) end
    if body == space.player then
      space.has_been_moved = true
      space:note_the_check_that_led_to(...)
      moves.note("line")
    end
  end
  function world.check(self, item, goal_x, goal_y, filter)
    if not is_the_player(item) then return check(self, item, goal_x, goal_y, filter) end
    space.has_been_moved = true
    if filter then space:note_a_filter() end
    local responses = {}
    local function watched_filter(own, other)
      local response = not filter and "slide" or filter(own, other)
      responses[other] = response or false
      return response
    end
    local x, y = space.player.box()
    local to_x, to_y, collisions, count = check(self, item, goal_x, goal_y, watched_filter)
    local slide = { from = { x, y }, asked = { goal_x - x, goal_y - y }, to = { to_x, to_y } }
    table.insert(space.checks, { slide = slide, collisions = collisions, responses = responses })
    return to_x, to_y, collisions, count
  end
  function world.move(self, item, goal_x, goal_y, filter)
    local body = space.by_item[item]
    local goes_somewhere = body and (body.rect.x ~= goal_x or body.rect.y ~= goal_y)
    if goes_somewhere and body.id and not body.is_free then
      body.is_free = true
      things.note_a_change(body)
    end
    if not is_the_player(item) then return move(self, item, goal_x, goal_y, filter) end
    moves.before_the_engine()
    local to_x, to_y, collisions, count = move(self, item, goal_x, goal_y, filter)
    moves.after_the_engine("slide")
    return to_x, to_y, collisions, count
  end
end

table.insert(scripts.watchers, function(module)
  local new_world = type(module) == "table" and rawget(module, "responses") and rawget(module, "newWorld")
  if new_world and not rawget(module, "is_watched") then
    module.is_watched = true
    function module.newWorld(...)
      local world = new_world(...)
      -- Some forks keep their rectangles in another way.
      if type(world.rects) == "table" and world.check then watch(world) end
      return world
    end
  end
end)

function bump.begin_a_life()
  bump.spaces = {}
end

return bump
