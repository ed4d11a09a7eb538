-- The lines that move the player. A library holds it, so each move is a call to that.

local scripts = require("scripts")

local moves = {}

local MOST_LINES = 4
local MOST_MOVES = 64

---@type Body?
local player
local told = {}
local last_x, last_y
local is_in_the_engine = false

--- Notes a move, if there has been one since the last.
---@param by "line"|"slide"|"physics"
function moves.note(by)
  if not player or is_in_the_engine or not player.is_there() then return end
  local x, y = unpack(player.placing(), 5)
  if last_x and (x ~= last_x or y ~= last_y) and #told < MOST_MOVES then
    local lines = {}
    for at, caller in ipairs(by == "physics" and {} or scripts.callers(2)) do
      lines[at] = at <= MOST_LINES and { file = caller.file, line = caller.line } or nil
    end
    told[#told + 1] = { by = by, lines = lines, position = { { last_x, last_y }, { x, y } } }
  end
  last_x, last_y = x, y
end

function moves.before_the_engine()
  is_in_the_engine = true
end

---@param by "slide"|"physics"
function moves.after_the_engine(by)
  is_in_the_engine = false
  moves.note(by)
end

---@param body Body?
function moves.begin_a_frame(body)
  player, told, last_x, is_in_the_engine = body, {}, nil, false
  moves.note("line")
end

---@return table[]
function moves.end_a_frame()
  player = nil
  return told
end

return moves
