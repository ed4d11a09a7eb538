-- The worlds of love.physics. Each fixture is a thing, but for the player's, which are one.

local bodies = require("bodies")
local moves = require("moves")
local order = require("order")
local things = require("things")

local box2d = { spaces = {} }

local CHANGES_OF_A_BODY = { "setActive", "setType", "destroy" }
local MOVES_OF_A_BODY = { "setPosition", "setX", "setY", "setAngle", "setTransform" }
local CHANGES_OF_A_FIXTURE = { "setSensor", "setFilterData", "setCategory", "setMask", "setGroupIndex", "destroy" }
local FLOOR_NORMAL_Y = -0.5
local USUAL_METER_PX = 30

--- By LÖVE's own object: our space, body or fixture.
local ours = {}

local Space = {}
Space.__index = Space

---@param shape table
---@return table
local function figure_of(shape)
  if shape:getType() == "circle" then
    return { circle = shape:getRadius(), at = things.placing(shape:getPoint()) }
  end
  local numbers, points = { shape:getPoints() }, {}
  for at = 1, #numbers, 2 do
    local point = { numbers[at], numbers[at + 1] }
    if shape:getType() ~= "polygon" and at > 3 then points[#points + 1] = points[#points] end
    points[#points + 1] = point
  end
  return { [shape:getType() == "polygon" and "polygon" or "segments"] = points }
end

---@param a table
---@param b table
---@return boolean
local function can_touch(a, b)
  local category, mask, group = a:getFilterData()
  local other_category, other_mask, other_group = b:getFilterData()
  if group ~= 0 and group == other_group then return group > 0 end
  return bit.band(mask, other_category) ~= 0 and bit.band(other_mask, category) ~= 0
end

---@param body Body
---@return table[]
local function solid_fixtures_of(body)
  local solid = {}
  for _, part in ipairs(body.parts) do
    if not part.fixture:isDestroyed() and not part.fixture:isSensor() then solid[#solid + 1] = part.fixture end
  end
  return solid
end

---@param body Body
---@return number, number, number, number
local function box_of(body)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  local x, y = body.real:getPosition()
  for _, fixture in ipairs(solid_fixtures_of(body)) do
    local shape = fixture:getShape()
    local x1, y1, x2, y2 = shape:computeAABB(0, 0, body.real:getAngle(), 1)
    -- A polygon has a skin, which it rests on.
    local skin = shape:getType() == "polygon" and shape:getRadius() or 0
    left, top = math.min(left, x1 + skin), math.min(top, y1 + skin)
    right, bottom = math.max(right, x2 - skin), math.max(bottom, y2 - skin)
  end
  return x + left, y + top, right - left, bottom - top
end

---@param space table
---@param real table
local function add_a_body(space, real)
  local body = bodies.being_made()
  body.space, body.real, body.parts = space, real, {}
  function body.is_there() return not real:isDestroyed() and #solid_fixtures_of(body) > 0 end
  function body.can_be_the_player() return real:getType() ~= "static" end
  function body.box() return box_of(body) end
  function body.velocity() return real:getLinearVelocity() end
  function body.shift(by_x, by_y)
    real:setPosition(real:getX() + by_x, real:getY() + by_y)
    real:setAwake(true)
    bodies.shift_the_records_of(body.owner, by_x, by_y)
  end
  function body.placing()
    body.last_placing = real:isDestroyed() and body.last_placing or things.placing(real:getX(), real:getY(), real:getAngle())
    return body.last_placing
  end
  function body.describe()
    local shapes = {}
    for at, fixture in ipairs(solid_fixtures_of(body)) do
      shapes[at] = figure_of(fixture:getShape())
    end
    return { type = "Rigid body", role = "player", shapes = shapes }
  end
  body.placing()
  ours[real] = body
  order.age_of(real)
  table.insert(space.bodies, body)
end

---@param body Body
---@param fixture table
local function add_a_fixture(body, fixture)
  local space = body.space
  local part = { body = body, fixture = fixture, placing = body.placing, family = bodies.being_made().family }
  function part.describe()
    if fixture:isDestroyed() or not body.real:isActive() or body == space.player then return nil end
    local is_in_the_way = false
    for _, own in ipairs(solid_fixtures_of(space.player)) do
      is_in_the_way = is_in_the_way or can_touch(own, fixture)
    end
    local sort = fixture:isSensor() and "area" or things.sort_of(part.family) or "solid"
    local role = sort == "area" and "area" or body.real:getType() == "dynamic" and "actor" or "ground"
    local figure = figure_of(fixture:getShape())
    figure.one_way = sort == "one-way"
    local is_in_doubt = (space.may_refuse or space.has_a_filter) and is_in_the_way and not fixture:isSensor()
    local told = { type = "Fixture", role = role, shapes = { figure }, family = is_in_doubt and part.family or nil }
    told.layer = is_in_the_way and 1 or 2
    return told
  end
  ours[fixture] = part
  order.age_of(fixture)
  table.insert(body.parts, part)
  if space.player then things.add(part, body.name) end
  if body.id then things.note_a_change(body) end
end

--- Libraries name a fixture only after they have made it.
---@param part table
local function name_by_its_data(part)
  local data = part.fixture:getUserData()
  local object = type(data) == "table" and (rawget(data, "object") or data)
  local label = type(data) == "string" and data or object and (rawget(data, "collision_class") or object.name)
  if type(label) == "string" and label ~= "" and label ~= "Default" and not part.is_named then
    part.is_named, part.family = true, part.family .. " " .. label
    return label
  end
  return nil
end

---@param player Body
function Space:follow(player)
  self.player = player
  things.add(player, player.name)
  for _, body in ipairs(self.bodies) do
    for _, part in ipairs(body.parts) do
      if not part.fixture:isDestroyed() then things.add(part, name_by_its_data(part) or body.name) end
    end
  end
end

function Space:note_the_contacts()
  self.contacts, self.has_stepped = {}, true
  for _, contact in ipairs(self.player.real:getContacts()) do
    local first, second = contact:getFixtures()
    local is_first = ours[first].body == self.player
    local own, other = is_first and first or second, ours[is_first and second or first]
    if contact:isTouching() and other.fixture:isSensor() then
      self.areas[#self.areas + 1] = other
    elseif contact:isTouching() and not own:isSensor() then
      local sign, x, y = is_first and -1 or 1, contact:getNormal()
      local at_x, at_y = contact:getPositions()
      things.learn(other.family, contact:isEnabled())
      if contact:isEnabled() and at_x then
        table.insert(self.contacts, { thing = other.id, with = other.node, at = { at_x, at_y }, normal = { sign * x, sign * y } })
      end
    end
  end
end

---@param detail table
---@return boolean is_grounded
---@return table[] areas
function Space:tell(detail)
  for _, body in ipairs(self.bodies) do
    if not body.real:isDestroyed() and body.real:isAwake() and body.real:getType() ~= "static" then
      for _, part in ipairs(body == self.player and { body } or body.parts) do
        things.note_a_move(part)
      end
    end
  end
  local areas, is_grounded = self.areas, false
  for _, contact in ipairs(self.contacts) do
    is_grounded = is_grounded or contact.normal[2] < FLOOR_NORMAL_Y
  end
  detail.contacts, detail.idle = self.contacts, not self.has_stepped
  self.areas, self.has_stepped = {}, false
  return is_grounded, areas
end

---@param methods table
---@param names string[]
---@param note fun(own: table)
local function watch(methods, names, note)
  for _, name in ipairs(names) do
    local method = methods[name]
    methods[name] = method and function(object, ...)
      if ours[object] then note(ours[object]) end
      method(object, ...)
      moves.note("line")
    end
  end
end

---@param note fun(thing: Thing)
---@return fun(body: Body)
local function for_each_part(note)
  return function(body)
    for _, part in ipairs(body.space.player and body.parts or {}) do
      if part.id then note(part) end
    end
    if body.id then note(body) end
  end
end

---@param part table
local function note_a_change_of(part)
  local space = part.body.space
  -- The player's own filter bears on every other.
  for _, thing in ipairs(part.body == space.player and things.all() or { part.id and part }) do
    things.note_a_change(thing)
  end
end

function box2d.install()
  local physics = love.physics
  if not physics then return end
  local new_world, new_body, new_fixture = physics.newWorld, physics.newBody, physics.newFixture
  local world = new_world()
  local body = new_body(world)
  local methods = getmetatable(world)
  watch(getmetatable(body), CHANGES_OF_A_BODY, for_each_part(things.note_a_change))
  watch(getmetatable(body), MOVES_OF_A_BODY, for_each_part(things.note_a_move))
  watch(getmetatable(new_fixture(body, physics.newCircleShape(1))), CHANGES_OF_A_FIXTURE, note_a_change_of)
  local update, set_callbacks, set_filter = methods.update, methods.setCallbacks, methods.setContactFilter

  function methods.update(real, ...)
    local space = ours[real]
    if not space.player then return update(real, ...) end
    moves.before_the_engine()
    update(real, ...)
    moves.after_the_engine("physics")
    if space.player.is_there() then space:note_the_contacts() end
  end
  function methods.setCallbacks(real, on_begin, on_end, before_solving, ...)
    local space = ours[real]
    space.may_refuse = before_solving ~= nil
    -- A pickup may be destroyed before the step ends.
    local function note_a_beginning(first, second, contact)
      for own, other in pairs({ [ours[first]] = ours[second], [ours[second]] = ours[first] }) do
        if own.body == space.player and other.fixture:isSensor() then table.insert(space.areas, other) end
      end
      return on_begin(first, second, contact)
    end
    return set_callbacks(real, on_begin and note_a_beginning, on_end, before_solving, ...)
  end
  function methods.setContactFilter(real, filter)
    local space = ours[real]
    space.has_a_filter = filter ~= nil
    local function watched_filter(first, second)
      local may_touch = filter(first, second)
      local other = ours[first].body == space.player and ours[second] or ours[second].body == space.player and ours[first]
      if other and not may_touch then things.learn(other.family, false) end
      return may_touch
    end
    return set_filter(real, filter and watched_filter)
  end
  function physics.newWorld(...)
    local real = new_world(...)
    ours[real] = setmetatable({ real = real, bodies = {}, contacts = {}, areas = {} }, Space)
    table.insert(box2d.spaces, ours[real])
    return real
  end
  function physics.newBody(real, ...)
    local made = new_body(real, ...)
    add_a_body(ours[real], made)
    return made
  end
  function physics.newFixture(real, ...)
    local made = new_fixture(real, ...)
    add_a_fixture(ours[real], made)
    return made
  end
end

function box2d.begin_a_life()
  for _, space in ipairs(box2d.spaces) do
    if not space.real:isDestroyed() and not space.real:isLocked() then
      space.real:setCallbacks()
      space.real:destroy()
    end
  end
  box2d.spaces, ours = {}, {}
  if love.physics then love.physics.setMeter(USUAL_METER_PX) end
end

return box2d
