-- The game's scripts and level files as it loads them, and its own numbers, which may be changed on the way.

local scripts = {
  --- By file, the text of each that has been loaded.
  sources = {},
  --- The level files that this life has read, in order.
  levels = {},
  --- Each is called with whatever a script returns.
  watchers = {},
}

local NUMBER_LINE = "^(%s*[%w_. ]-([%a_][%w_]*)%s*=%s*)(%-?%d*%.?%d+)(%s*[,;]?%s*)$"
local LIBRARY_FOLDERS = { "lib", "vendor", "_modules/", "third", "bump", "windfield", "breezefield", "sti/", "hump" }
local LIBRARY_FILES = { "bump", "windfield", "breezefield", "class", "classic" }

local read = love.filesystem.read
local chunks = {}
local tune = {}
local is_a_library = {}

---@param file string
---@return boolean
function scripts.is_the_games_own(file)
  if is_a_library[file] == nil then
    is_a_library[file] = false
    for _, word in ipairs(LIBRARY_FOLDERS) do
      if (file:lower():match(".*/") or ""):find(word, 1, true) then is_a_library[file] = true end
    end
    for _, word in ipairs(LIBRARY_FILES) do
      if file:lower():find(word .. "%.lua$") then is_a_library[file] = true end
    end
  end
  return scripts.sources[file] ~= nil and not is_a_library[file]
end

---@param file string
---@param text string
local function note_a_level(file, text)
  local extension = file:lower():match("%.(%a+)$") or ""
  local is_of_that_kind = (" lua tmx tmj json ldtk "):find(" " .. extension .. " ", 1, true)
  if is_of_that_kind and (text:find('tiledversion["%s]*[=:]') or text:find('"__header__"', 1, true)) then
    table.insert(scripts.levels, file)
  end
end

---@param text string
---@param visit fun(line: integer, before: string, name: string, number: string, after: string): string?
---@return string text With each line that `visit` gives in place of the old.
local function for_each_number(text, visit)
  local line = 0
  return (text:gsub("([^\n]*)\n?", function(whole)
    line = line + 1
    local before, name, number, after = whole:gsub("%-%-.*", ""):match(NUMBER_LINE)
    local changed = before and visit(line, before, name, number, after)
    return changed and changed .. "\n"
  end))
end

---@param file string
---@return function?, string?
local function compiled(file)
  local text = scripts.sources[file] or assert(read(file))
  scripts.sources[file] = text
  note_a_level(file, text)
  for _, change in ipairs(tune) do
    text = change.script ~= file and text or for_each_number(text, function(line, before, _, _, after)
      return line == change.line and before .. ("%.17g"):format(change.to) .. after or nil
    end)
  end
  chunks[file] = chunks[file] or {}
  if not chunks[file][text] then
    local chunk, fault = loadstring(text, "@" .. file)
    if not chunk then error(fault, 0) end
    chunks[file][text] = string.dump(chunk)
  end
  return loadstring(chunks[file][text], "@" .. file)
end

---@param module string
---@return function?
local function loader(module)
  for pattern in love.filesystem.getRequirePath():gmatch("[^;]+") do
    local file = pattern:gsub("%?", (module:gsub("%.", "/"))):gsub("^/+", ""):gsub("//+", "/")
    if love.filesystem.getInfo(file, "file") then
      local chunk = compiled(file)
      return function(...)
        local result = chunk(...)
        for _, watch in ipairs(scripts.watchers) do
          watch(result)
        end
        return result
      end
    end
  end
  return nil
end

function scripts.install()
  local load_file = love.filesystem.load
  table.insert(package.loaders, 2, loader)
  function love.filesystem.load(file)
    local is_in_the_game = love.filesystem.getRealDirectory(file) == love.filesystem.getSource()
    return (is_in_the_game and compiled or load_file)(file)
  end
  function love.filesystem.read(file, ...)
    local text, size = read(file, ...)
    if type(text) == "string" then note_a_level(file, text) end
    return text, size
  end
end

---@param changes table[]
function scripts.begin_a_life(changes)
  tune = changes
  scripts.levels = {}
end

--- The game's own lines on the stack, from this level outwards. Each has the `self` of its function.
---@param level integer
---@return { file: string, line: integer, self: any }[]
function scripts.callers(level)
  local lines = {}
  for at = level + 1, level + 12 do
    local info = debug.getinfo(at, "Sl")
    if not info then break end
    local file = info.source:sub(2)
    if scripts.is_the_games_own(file) then
      local name, value = debug.getlocal(at, 1)
      lines[#lines + 1] = { file = file, line = info.currentline, self = name == "self" and value or nil }
    end
  end
  return lines
end

--- Those that the player's scripts set once, and the constants in capitals that they take from others.
---@param own_files table<string, boolean>
---@return table[]
function scripts.tunables(own_files)
  local found, is_listed, own_text = {}, {}, ""
  for file in pairs(own_files) do
    own_text = own_text .. scripts.sources[file]
  end
  for file, text in require("order").pairs(scripts.sources) do
    for_each_number(scripts.is_the_games_own(file) and text or "", function(line, _, name, number)
      local word = "%f[%w_]" .. name .. "%f[^%w_]"
      local is_its_own = own_files[file] or (name == name:upper() and own_text:find(word))
      if not is_its_own or is_listed[name] or tonumber(number) == 0 or #name < 3 then return end
      if select(2, text:gsub(word .. "%s*=[^=]", "")) == 1 then
        is_listed[name] = true
        found[#found + 1] = { name = name, value = tonumber(number), script = file, line = line }
      end
    end)
  end
  return found
end

---@param holder any
---@param name string
---@param value number
---@param depth integer
local function set_within(holder, name, value, depth)
  if type(holder) == "function" then
    for at = 1, debug.getinfo(holder, "u").nups do
      local own_name, old = debug.getupvalue(holder, at)
      if own_name == name and type(old) == "number" then debug.setupvalue(holder, at, value) end
    end
  elseif type(holder) == "table" and depth > 0 then
    if type(rawget(holder, name)) == "number" then rawset(holder, name, value) end
    for key, member in next, holder do
      if type(member) == "function" or key == "__index" then set_within(member, name, value, depth - 1) end
    end
    set_within(getmetatable(holder), name, value, depth - 1)
  end
end

--- In a game that is under way. What was worked out from a number as the game began stays as it is.
---@param tunables table[]
---@param changes table[]
---@param player any
function scripts.change(tunables, changes, player)
  local wanted = {}
  for _, change in ipairs(changes) do
    wanted[change.name] = change.to
  end
  for _, tunable in ipairs(tunables) do
    for _, holder in ipairs({ _G, love, player }) do
      set_within(holder, tunable.name, wanted[tunable.name] or tunable.value, 3)
    end
  end
end

return scripts
