-- What any body has, whichever library moves it: a name, an owner, and the owner's variables.

local order = require("order")
local scripts = require("scripts")

local bodies = {}

---@class Body
---@field name string What it is, which others share.
---@field family string Those of one family are taken to act alike.
---@field owner any The game's own table for it.
---@field files table<string, boolean> The scripts of its owner.
---@field box fun(): number, number, number, number
---@field is_there fun(): boolean
---@field shift fun(x: number, y: number)
---@field space? table The library's world that it is in, if any.

local LABELS = { "name", "type", "kind", "tag", "class", "__name", "collision_class" }
local PLACES = { "pos", "position", "loc" }
local MOST_VARIABLES = 60
local MOST_VISITED = 20000
local MOST_MEMBERS = 8
local USUAL_SIZE_PX = 16

---@param holder table
---@param key string
---@return any
local function field_of(holder, key)
  local metatable = getmetatable(holder)
  local class = type(metatable) == "table" and rawget(metatable, "__index")
  local own = rawget(holder, key)
  return own == nil and type(class) == "table" and class ~= holder and field_of(class, key) or own
end

---@param owner any
---@return string?
local function label_of(owner)
  for _, key in ipairs(type(owner) == "table" and LABELS or {}) do
    local label = field_of(owner, key)
    label = type(label) == "table" and rawget(label, "name") or label
    if type(label) == "string" and label ~= "" then return label end
  end
  local layer = type(owner) == "table" and rawget(owner, "layer")
  return type(layer) == "table" and label_of(layer) or nil
end

---@param owner any
---@return string flags Such as `isSolid`, and the properties of a map's object.
local function flags_of(owner)
  local flags = {}
  for _, holder in ipairs(type(owner) == "table" and { owner, rawget(owner, "properties") } or {}) do
    for key, value in order.pairs(type(holder) == "table" and holder or {}) do
      if value == true and type(key) == "string" then flags[#flags + 1] = key end
    end
  end
  return table.concat(flags, " ")
end

local counts = {}

--- How many of that name have been made. A new one may be the player's successor.
---@param name string?
---@return integer
function bodies.count_of(name)
  return counts[name or ""] or 0
end

--- Of a body that the game is making now.
---@param item any Its own table, if the library is given one.
---@return Body
function bodies.being_made(item)
  local callers = scripts.callers(2)
  local first = callers[1] or { file = "main.lua", line = 0 }
  local owner = item or first.self
  local place = first.file:match("[^/]*$") .. ":" .. first.line
  local files, class_name = { [first.file] = scripts.sources[first.file] and true }, nil
  for _, caller in ipairs(callers) do
    if owner and caller.self == owner then
      files[caller.file] = true
      class_name = caller.file:match("([^/]*)%.lua$")
    end
  end
  local name = (label_of(owner) or class_name or place):gsub("/", ".")
  counts[name] = bodies.count_of(name) + 1
  return { name = name, family = name .. " " .. place .. " " .. flags_of(item), owner = owner, files = files }
end

---@param owner any
---@param by_x number
---@param by_y number
function bodies.shift_the_records_of(owner, by_x, by_y)
  if type(owner) ~= "table" then return end
  local holders = { [owner] = true }
  for _, key in ipairs(PLACES) do
    holders[rawget(owner, key) or owner] = true
  end
  for holder in pairs(holders) do
    local is_indexed = type(holder) == "table" or type(holder) == "cdata"
    for _, names in ipairs(is_indexed and { { "x", "y" }, holder == owner and { "l", "t" } or nil } or {}) do
      local x, y = holder[names[1]], holder[names[2]]
      if type(x) == "number" and type(y) == "number" then holder[names[1]], holder[names[2]] = x + by_x, y + by_y end
    end
  end
end

---@param owner any
---@return table<string, any>
function bodies.variables_of(owner)
  local told, count = {}, 0
  for name, value in order.pairs(type(owner) == "table" and owner or {}) do
    local kind = type(value)
    local is_a_pair = kind == "table" and type(rawget(value, "x")) == "number" and type(rawget(value, "y")) == "number"
    if type(name) == "string" and count < MOST_VARIABLES then
      if is_a_pair then told[name .. ".x"], told[name .. ".y"] = value.x, value.y end
      if kind == "number" or kind == "boolean" or kind == "string" then told[name] = value end
      count = count + (told[name] ~= nil and 1 or 0)
    end
  end
  return told
end

---@param path string
---@param owner table
---@return Body?
local function plain_body(path, owner)
  local place = owner
  for _, key in ipairs(PLACES) do
    place = type(rawget(owner, key)) == "table" and rawget(owner, key) or place
  end
  if type(rawget(place, "x")) ~= "number" or type(rawget(place, "y")) ~= "number" then return nil end
  local function length(short, long)
    local own = field_of(owner, short) or field_of(owner, long)
    return type(own) == "number" and own > 0 and own or nil
  end
  return {
    name = path,
    owner = owner,
    files = { ["main.lua"] = true },
    is_of_unknown_size = not length("h", "height"),
    box = function() return place.x, place.y, length("w", "width") or USUAL_SIZE_PX, length("h", "height") or USUAL_SIZE_PX end,
    is_there = function() return type(place.x) == "number" and type(place.y) == "number" end,
    shift = function(x, y) bodies.shift_the_records_of(owner, x, y) end,
  }
end

--- For a game with arithmetic of its own: each table with an `x` and a `y` that its variables lead to.
---@return Body[]
function bodies.plain()
  local found, is_visited, queue, at = {}, { [package] = true }, { { "", _G }, { "", love } }, 1
  for name, module in order.pairs(package.loaded) do
    queue[#queue + 1] = { name:match("[^./]*$"), module }
  end
  while queue[at] and at < MOST_VISITED do
    local path, value = queue[at][1], queue[at][2]
    at = at + 1
    if type(value) == "function" and not is_visited[value] then
      local is_own = scripts.is_the_games_own(debug.getinfo(value, "S").source:sub(2))
      for index = 1, is_own and debug.getinfo(value, "u").nups or 0 do
        queue[#queue + 1] = { debug.getupvalue(value, index) }
      end
    elseif type(value) == "table" and not is_visited[value] then
      found[#found + 1] = path ~= "" and plain_body(path, value) or nil
      for key, member in order.pairs(value) do
        local is_named = type(key) == "string" or (type(key) == "number" and key <= MOST_MEMBERS)
        if is_named and (type(member) == "table" or type(member) == "function") then
          queue[#queue + 1] = { (path == "" and "" or path .. ".") .. key, member }
        end
      end
    end
    is_visited[value or path] = true
  end
  return found
end

return bodies
