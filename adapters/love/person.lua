-- The game in its own window: what its player does, and frames that come at the pace of a clock.

local inputs = require("inputs")
local json = require("json")

local person = {}

local WISHES = { f8 = "mark", f9 = "pause", f10 = "step" }
local RECORDED = " keypressed keyreleased textinput mousemoved mousepressed mousereleased wheelmoved resize "
--- A game that falls further behind than this goes on in slow motion.
local LONGEST_LAG_S = 0.1

local pump, poll = love.event.pump, love.event.poll
local real_time_s, sleep = love.timer.getTime, love.timer.sleep
local unplayed = {}
local due_s = 0

---@param reply table It gets what was heard.
function person.listen(reply)
  reply.input, reply.wishes = {}, {}
  pump()
  for name, a, b, c, d, e in poll() do
    local is_a_key = name:find("^key")
    if name == "quit" then
      table.insert(reply.wishes, "close")
    elseif is_a_key and WISHES[a] then
      if name == "keypressed" then table.insert(reply.wishes, WISHES[a]) end
    elseif RECORDED:find(" " .. name .. " ", 1, true) then
      local text = json.encode({ name, a, b, c, d, e })
      local control = is_a_key and inputs.control_of(a) or nil
      table.insert(reply.input, { event = text, control = control, actions = name == "keypressed" and {} or nil })
      table.insert(unplayed, text)
    end
  end
end

---@param frame_s number
function person.wait_for_the_next_frame(frame_s)
  local now_s = real_time_s()
  if due_s > now_s then sleep(due_s - now_s) end
  due_s = (now_s > due_s + LONGEST_LAG_S and now_s or due_s) + frame_s
end

function person.begin_a_frame()
  inputs.hold({ events = unplayed, keys = {} })
  unplayed = {}
end

return person
