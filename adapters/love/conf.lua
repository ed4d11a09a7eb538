-- Lets tileprobe play a LÖVE 11 game, which needs no edit. MIT licence.
--
-- In a private copy, this takes the place of the game's conf.lua. The rest is in the folder `tileprobe`.

-- Our modules have globals of their own, which the game cannot change and a reset does not touch.
local own = {}
for name, value in pairs(_G) do
  own[name] = value
end
for _, name in ipairs({ "io", "math", "os", "string", "table" }) do
  own[name] = {}
  for key, value in pairs(_G[name]) do
    own[name][key] = value
  end
end
local modules = {}
local load_file = love.filesystem.load

---@param name string
---@return table
function own.require(name)
  modules[name] = modules[name] or setfenv(assert(load_file("tileprobe/" .. name .. ".lua")), own)()
  return modules[name]
end

own.require("start")
