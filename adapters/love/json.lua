-- As much of JSON as the protocol uses. LÖVE has none.

local json = { null = {} }

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false }
local OBJECT = {}

--- Marks a table that is no list, even while it is empty.
---@param fields table
---@return table
function json.object(fields)
  return setmetatable(fields, OBJECT)
end

---@param character string
---@return string
local function escaped(character)
  return ("\\u%04x"):format(character:byte())
end

---@param value any
---@param pieces string[]
local function write(value, pieces)
  local kind = type(value)
  if kind == "number" and math.abs(value) < math.huge then
    pieces[#pieces + 1] = ("%.9g"):format(value)
  elseif kind == "string" then
    pieces[#pieces + 1] = '"' .. value:gsub('[%c"\\]', escaped) .. '"'
  elseif kind == "boolean" then
    pieces[#pieces + 1] = tostring(value)
  elseif kind ~= "table" or value == json.null then
    pieces[#pieces + 1] = "null"
  elseif value[1] ~= nil or (next(value) == nil and getmetatable(value) ~= OBJECT) then
    pieces[#pieces + 1] = "["
    for at, member in ipairs(value) do
      if at > 1 then pieces[#pieces + 1] = "," end
      write(member, pieces)
    end
    pieces[#pieces + 1] = "]"
  else
    local names = {}
    for name in pairs(value) do
      names[#names + 1] = name
    end
    table.sort(names)
    pieces[#pieces + 1] = "{"
    for at, name in ipairs(names) do
      if at > 1 then pieces[#pieces + 1] = "," end
      write(name, pieces)
      pieces[#pieces + 1] = ":"
      write(value[name], pieces)
    end
    pieces[#pieces + 1] = "}"
  end
end

---@param value any
---@return string
function json.encode(value)
  local pieces = {}
  write(value, pieces)
  return table.concat(pieces)
end

---@param text string
---@param at integer Just after the opening quote.
---@return string, integer
local function read_string(text, at)
  local pieces = {}
  while true do
    local plain, mark, after = text:match('^([^"\\]*)(.)()', at)
    pieces[#pieces + 1] = plain
    if mark == '"' then return table.concat(pieces), after end
    local letter = text:sub(after, after)
    local code = letter == "u" and tonumber(text:sub(after + 1, after + 4), 16)
    pieces[#pieces + 1] = code and string.char(code) or ESCAPES[letter] or letter
    at = after + (code and 5 or 1)
  end
end

---@param text string With no spaces between its parts.
---@param at integer
---@return any, integer
local function read(text, at)
  local first = text:sub(at, at)
  if first == '"' then return read_string(text, at + 1) end
  if first ~= "{" and first ~= "[" then
    local word, after = text:match("^([%w.+-]+)()", at)
    return tonumber(word) or WORDS[word], after
  end
  local members, count = {}, 0
  if text:find("^[%]}]", at + 1) then return members, at + 2 end
  repeat
    count = count + 1
    local key = count
    if first == "{" then key, at = read(text, at + 1) end
    members[key], at = read(text, at + 1)
  until text:sub(at, at) ~= ","
  return members, at + 1
end

---@param text string
---@return any
function json.decode(text)
  return (read(text, 1))
end

return json
