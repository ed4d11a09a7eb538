-- What each frame did to the player and its world, as the protocol has it.

local bodies = require("bodies")
local box2d = require("box2d")
local bump = require("bump")
local json = require("json")
local moves = require("moves")
local scripts = require("scripts")
local things = require("things")

local teller = {}

--- While there is no player, it is looked for this often among tables that no library holds.
local FRAMES_A_SEARCH = 10
--- A pickup may be gone by the end of the frame in which it fired.
local TOUCHING_PX = 2
local FARTHEST_PX = 1e9

local wanted, box, inside, variables, frames, files_seen, level_file

---@param hello table
function teller.begin_a_life(hello)
  bump.begin_a_life()
  box2d.begin_a_life()
  things.begin_a_life(hello.sorts or {})
  wanted, box, inside, variables, frames, files_seen = hello.player, { 0, 0, 1, 1 }, {}, {}, 0, 0
  teller.player, teller.space, teller.level, level_file = nil, nil, "", nil
  teller.skims, teller.tells_moves = false, false
end

--- Each with a name of its own. The newest world comes first.
---@param with_plain_tables boolean
---@return { name: string, body: Body }[]
local function candidates(with_plain_tables)
  local found, counts = {}, {}
  local function add(body)
    counts[body.name] = (counts[body.name] or 0) + 1
    found[#found + 1] = { name = body.name .. (counts[body.name] > 1 and "#" .. counts[body.name] or ""), body = body }
  end
  for _, spaces in ipairs({ bump.spaces, box2d.spaces }) do
    for at = #spaces, 1, -1 do
      for _, body in ipairs(spaces[at].bodies) do
        if body.is_there() and (not body.can_be_the_player or body.can_be_the_player()) then add(body) end
      end
    end
  end
  for _, body in ipairs(with_plain_tables and bodies.plain() or {}) do
    add(body)
  end
  return found
end

---@return table[]
function teller.candidates()
  local told = {}
  for _, own in ipairs(candidates(true)) do
    local x, y = own.body.box()
    local is_somewhere = math.abs(x) + math.abs(y) < FARTHEST_PX
    told[#told + 1] = is_somewhere and { name = own.name, at = { x, y }, collides = own.body.space ~= nil } or nil
  end
  return told
end

---@return Body?
local function look_for_the_player()
  local player = teller.player
  local makings = #bump.spaces + #box2d.spaces + bodies.count_of(player and player.name)
  local is_as_it_was = player and player.is_there() and makings == teller.makings
  if not wanted or (is_as_it_was and (player.space or #scripts.levels == files_seen)) then return player end
  teller.makings = makings
  local is_due = frames % FRAMES_A_SEARCH == 0 or player ~= nil
  local found = candidates(is_due and not (player and player.space) and #bump.spaces + #box2d.spaces == 0 or frames % 60 == 59)
  for _, is_exact in ipairs({ true, false }) do
    for _, own in ipairs(found) do
      if own.name == wanted or (not is_exact and own.name:lower():find(wanted:lower(), 1, true)) then
        teller.makings = #bump.spaces + #box2d.spaces + bodies.count_of(own.body.name)
        return player and not player.space and player.owner == own.body.owner and player or own.body
      end
    end
  end
  return nil
end

---@return string
local function fingerprint()
  local sum = 0
  for _, thing in ipairs(things.all()) do
    local told = thing.describe()
    sum = told and told.role == "ground" and (sum * 31 + #json.encode(told.shapes) + math.floor(thing.placing()[6])) % 65521 or sum
  end
  return ("%04x"):format(sum)
end

---@param last Body?
---@param events table[]
local function follow_the_level(last, events)
  local player = teller.player
  local loaded = #scripts.levels - files_seen
  files_seen = #scripts.levels
  if loaded > 0 then level_file = loaded == 1 and scripts.levels[files_seen] or nil end
  local is_elsewhere = player and player.space ~= teller.space
  if player and player.space and (player ~= last or is_elsewhere) then
    things.clear()
    if teller.space then teller.space.player = nil end
    player.space:follow(player)
  end
  if player and (loaded > 0 or is_elsewhere) then
    teller.space = player.space
    local is_one_level = level_file and not level_file:find("%.ldtk$")
    teller.level = is_one_level and level_file or (level_file or "level") .. " " .. fingerprint()
    events[#events + 1] = { event = "level", name = teller.level }
  end
end

---@param areas Thing[]
---@param detail table
local function tell_of_the_areas(areas, detail)
  local x, y, width, height = unpack(box)
  for _, thing in ipairs(things.just_gone()) do
    if thing.is_an_area and thing.is_an_area() then
      local left, top, wide, high = thing.box()
      local gap = math.max(left - x - width, x - left - wide, top - y - height, y - top - high)
      areas[#areas + 1] = gap < TOUCHING_PX and thing or nil
    end
  end
  local now, was_inside = {}, {}
  detail.entered, detail.left = {}, {}
  for _, node in ipairs(inside) do
    was_inside[node] = true
  end
  for _, area in ipairs(areas) do
    if not now[area.node] then
      now[area.node], now[#now + 1] = true, area.node
      detail.entered[#detail.entered + 1] = not was_inside[area.node] and area.node or nil
    end
  end
  for _, node in ipairs(inside) do
    detail.left[#detail.left + 1] = not now[node] and node or nil
  end
  inside = now
end

---@param detail table
local function tell_of_the_variables(detail)
  local now = bodies.variables_of(teller.player.owner)
  detail.variables = {}
  for name, value in pairs(now) do
    if variables[name] ~= value then detail.variables[name] = value end
  end
  variables = now
end

---@param detail table
---@return table
local function without_what_is_empty(detail)
  for name, value in pairs(detail) do
    if not value or (type(value) == "table" and next(value) == nil) then detail[name] = nil end
  end
  return json.object(detail)
end

function teller.begin_a_frame()
  frames = frames + 1
  local player = teller.player
  moves.begin_a_frame(teller.tells_moves and not teller.skims and player and player.space and player or nil)
end

---@param is_told boolean Otherwise only the row is wanted.
---@return any[] row
---@return table detail
function teller.end_a_frame(is_told)
  local last = teller.player
  local detail = { moves = moves.end_a_frame(), events = {}, idle = true }
  local player = look_for_the_player()
  local is_grounded, areas, speed_x, speed_y = json.null, {}, json.null, json.null
  teller.player = player
  follow_the_level(last, detail.events)
  if player ~= last then
    table.insert(detail.events, { event = player and "new-player" or "no-player" })
    variables = {}
    if last and last.id then things.remove(last) end
  end
  if player then box = { player.box() } end
  if player and player.space then is_grounded, areas = player.space:tell(detail) end
  if player and player.velocity then speed_x, speed_y = player.velocity() end
  if is_told then
    tell_of_the_areas(areas, detail)
    things.tell(detail, "changes")
    if player and not teller.skims then tell_of_the_variables(detail) end
  end
  if teller.skims then detail.contacts, detail.slides = nil, nil end
  return { box[1], box[2], speed_x, speed_y, is_grounded, box[3], box[4] }, without_what_is_empty(detail)
end

---@return number[]
function teller.box()
  return box
end

---@param x number
---@param y number
function teller.put_the_player_at(x, y)
  if teller.player then
    teller.player.shift(x - box[1], y - box[2])
    box = { teller.player.box() }
  end
end

---@param extent "all"|"changes"
---@return table
function teller.first_detail(extent)
  local detail = {}
  local player = teller.player
  things.tell(detail, extent == "all" and "all" or "nothing")
  if extent ~= "all" and player and player.id then
    things.note_a_change(player)
    things.tell(detail, "changes")
  end
  inside, variables = {}, {}
  if player then tell_of_the_variables(detail) end
  return without_what_is_empty(detail)
end

return teller
