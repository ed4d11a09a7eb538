-- LuaJIT goes through a table in an order that depends on addresses, and so differs from run to run.

local order = {}

local RANKS = { number = 1, string = 2, boolean = 3 }

local ages = setmetatable({}, { __mode = "k" })
local count = 0

--- Objects come in the order in which this was first called for them.
---@param object any
---@return integer
function order.age_of(object)
  if not ages[object] then
    count = count + 1
    ages[object] = count
  end
  return ages[object]
end

---@param a any
---@param b any
---@return boolean
local function comes_before(a, b)
  local age, other_age = ages[a], ages[b]
  if age and other_age then return age < other_age end
  local kind, other_kind = type(a), type(b)
  if kind == other_kind and (kind == "number" or kind == "string") then return a < b end
  local rank, other_rank = RANKS[kind] or 4, RANKS[other_kind] or 4
  if rank ~= other_rank then return rank < other_rank end
  if kind == "boolean" then return b and not a end
  return order.age_of(a) < order.age_of(b)
end

---@param members table
---@return function, table
function order.pairs(members)
  if type(members) ~= "table" then
    error(("bad argument #1 to 'pairs' (table expected, got %s)"):format(type(members)), 2)
  end
  if next(members) == nil then return next, members end
  local keys, size, is_a_list, are_all_names = {}, 0, true, true
  for key in next, members do
    size = size + 1
    keys[size] = key
    is_a_list = is_a_list and key == size
    are_all_names = are_all_names and type(key) == "string"
  end
  if not is_a_list then table.sort(keys, not are_all_names and comes_before or nil) end
  local at = 0
  return function()
    while at < size do
      at = at + 1
      local value = rawget(members, keys[at])
      if value ~= nil then return keys[at], value end
    end
    return nil
  end, members
end

function order.install()
  _G.pairs = order.pairs
  function _G.setmetatable(object, metatable)
    local same = setmetatable(object, metatable)
    order.age_of(object)
    return same
  end
end

return order
