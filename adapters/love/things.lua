-- The things of the player's world, and what has changed of them since tileprobe was last told.

local things = {}

---@class Thing
---@field id integer
---@field node string
---@field describe fun(): table? Its role, placing and shapes. Nothing while it takes no part.
---@field placing fun(): number[]
---@field family? string

local all, changed, moved, gone, counts, last_id

--- By family: whether it has been seen to stop the player, and to let it through.
local stops, lets_through

---@param sorts table<string, string>
function things.begin_a_life(sorts)
  all, changed, moved, gone, counts, last_id = {}, {}, {}, {}, {}, 0
  stops, lets_through = {}, {}
  for family, sort in pairs(sorts) do
    stops[family] = sort ~= "area"
    lets_through[family] = sort ~= "solid"
  end
end

---@param thing Thing
---@param name string
function things.add(thing, name)
  last_id = last_id + 1
  counts[name] = (counts[name] or 0) + 1
  thing.id, thing.node = last_id, ("%s/%s %d"):format(name, name, counts[name])
  all[thing.id], changed[thing.id] = thing, thing
end

---@param thing Thing
function things.remove(thing)
  if all[thing.id] then gone[thing.id] = thing end
  all[thing.id], changed[thing.id], moved[thing.id] = nil, nil, nil
end

function things.clear()
  for _, thing in pairs(all) do
    things.remove(thing)
  end
  counts = {}
end

---@param thing Thing
function things.note_a_change(thing)
  changed[thing.id] = all[thing.id or 0]
end

---@param thing Thing
function things.note_a_move(thing)
  moved[thing.id] = all[thing.id or 0]
end

--- `solid`, `one-way` or `area`. Nothing for one that the player has never met.
---@param family string
---@return string?
function things.sort_of(family)
  if stops[family] then return lets_through[family] and "one-way" or "solid" end
  return lets_through[family] and "area" or nil
end

---@param family string
---@param does_stop boolean
function things.learn(family, does_stop)
  local evidence = does_stop and stops or lets_through
  if evidence[family] then return end
  evidence[family] = true
  for id, thing in pairs(all) do
    if thing.family == family then changed[id] = thing end
  end
end

---@param x number
---@param y number
---@param angle? number
---@return number[]
function things.placing(x, y, angle)
  local cos, sin = math.cos(angle or 0), math.sin(angle or 0)
  return { cos, sin, -sin, cos, x, y }
end

---@param members table<integer, Thing>
---@return Thing[]
local function in_order(members)
  local list = {}
  for _, thing in pairs(members) do
    list[#list + 1] = thing
  end
  table.sort(list, function(a, b) return a.id < b.id end)
  return list
end

---@return Thing[]
function things.all()
  return in_order(all)
end

---@return Thing[]
function things.just_gone()
  return in_order(gone)
end

---@param detail table
---@param wanted "all"|"changes"|"nothing"
function things.tell(detail, wanted)
  detail.things, detail.moved, detail.gone = {}, {}, {}
  for _, thing in ipairs(in_order(wanted == "all" and all or wanted == "changes" and changed or {})) do
    local told = thing.describe()
    if told then
      told.id, told.node, told.at, told.tags = thing.id, thing.node, thing.placing(), { thing.node:match("[^/]*") }
    end
    table.insert(told and detail.things or detail.gone, told or thing.id)
  end
  if wanted == "changes" then
    for _, thing in ipairs(in_order(moved)) do
      table.insert(detail.moved, { thing.id, thing.placing() })
    end
    for _, thing in ipairs(in_order(gone)) do
      table.insert(detail.gone, thing.id)
    end
  end
  changed, moved, gone = {}, {}, {}
end

return things
