-- Answers tileprobe's requests.

local forking = require("forking")
local inputs = require("inputs")
local json = require("json")
local order = require("order")
local person = require("person")
local scripts = require("scripts")
local stage = require("stage")
local teller = require("teller")

local driver = {}

local LONGEST_WAIT_S = 10
--- A new state may heed no key in its first frame.
local SETTLING_FRAMES = 2
local UNKNOWN_SIZE = "Its player has no width and height, so only the middle of a small box is held to the walls."

local hello, tunables, tuning
local is_untouched, tells_details, has_ended = false, false, false

---@return any[] row
---@return table detail
local function frame()
  teller.begin_a_frame()
  stage.play_a_frame()
  return teller.end_a_frame(tells_details)
end

---@param changes table[]
---@return string? fault
local function begin(changes)
  tuning = json.encode(changes)
  teller.begin_a_life(hello)
  stage.begin(changes)
  tells_details, has_ended = false, false
  frame()
  for at, step in ipairs(hello.start or {}) do
    local fault = inputs.hold(step)
    if fault then return fault end
    inputs.point_ahead_of(hello.start[at + 1])
    for _ = 1, step.frames do
      frame()
    end
  end
  inputs.release_everything()
  local waits = hello.player and not hello.by_hand
  for _ = 1, waits and LONGEST_WAIT_S * stage.rate() or 0 do
    if not teller.player then frame() end
  end
  for _ = 1, waits and SETTLING_FRAMES or 0 do
    frame()
  end
  local fault = stage.fault
  if fault then return ("%s:%s raises an error: %s"):format(fault.file, fault.line, fault.message) end
  if stage.has_quit then return "it ended before it could be played" end
  return waits and not teller.player and "it has no body called `" .. hello.player .. "`" or nil
end

---@return table[]
local function controls()
  local sources = {}
  for file, text in order.pairs(scripts.sources) do
    if scripts.is_the_games_own(file) then sources[#sources + 1] = text end
  end
  return inputs.controls_in(sources)
end

local answers = {}

function answers.hello(request)
  hello = request
  local fault = begin({})
  if fault then return { error = fault } end
  is_untouched = true
  local player = teller.player
  local can = { "bodies", "keys", "start", "moves", "tune", "play", "skim" }
  can[#can + 1] = (hello.by_hand or player and player.space) and "world" or nil
  local is_of_unknown_size = player and player.is_of_unknown_size
  return {
    protocol = 1,
    size = { unpack(teller.box(), 3) },
    rate = stage.rate(),
    can = can,
    level = teller.level,
    files = scripts.levels,
    about = player and "the player is " .. player.name,
    controls = controls(),
    irregular = is_of_unknown_size or nil,
    limits = { is_of_unknown_size and UNKNOWN_SIZE or nil },
  }
end

function answers.reset(request)
  local changes = request.tune or {}
  local fault = (not is_untouched or json.encode(changes) ~= tuning) and begin(changes)
  if fault then return { error = fault } end
  is_untouched = true
  local undo_the_saves = stage.note_the_saves()
  local handed_back = forking.is_possible and forking.fork()
  if handed_back then
    undo_the_saves()
    return answers.reset(json.decode(handed_back))
  end
  is_untouched = false
  for _ = 1, request.wait or 0 do
    frame()
  end
  if request.at then teller.put_the_player_at(unpack(request.at)) end
  tells_details, teller.tells_moves = request.detail ~= nil, request.moves
  return { at = { unpack(teller.box(), 1, 2) }, detail = tells_details and teller.first_detail(request.detail) or nil }
end

---@param request table
---@param count integer
---@return table
local function told_frames(request, count)
  if request.tune and teller.player then scripts.change(tunables or {}, request.tune, teller.player.owner) end
  local rows, details = {}, {}
  while #rows < count and not stage.has_quit and not has_ended do
    local row, detail = frame()
    if stage.fault and not tells_details then os.exit(1) end
    if stage.has_quit then detail = { events = { { event = "quit" } }, idle = true, errors = { stage.fault } } end
    has_ended = not tells_details and hello.player and detail.events
    if not has_ended then rows[#rows + 1], details[#details + 1] = row, tells_details and detail or nil end
  end
  return { frames = rows, details = details, ended = #rows < count }
end

function answers.step(request)
  local fault = inputs.hold(request)
  teller.skims = request.skim
  return fault and { error = fault } or told_frames(request, request.frames)
end

function answers.bodies()
  return { bodies = teller.candidates() }
end

local function play(request)
  local heard = {}
  person.wait_for_the_next_frame(1 / stage.rate())
  person.listen(heard)
  person.begin_a_frame()
  local reply = told_frames(request, 1)
  reply.input, reply.wishes = heard.input, heard.wishes
  return reply
end

local function wait()
  local reply = { frames = {} }
  person.listen(reply)
  return reply
end

---@param has_a_window boolean
function driver.serve(has_a_window)
  require("box2d").install()
  forking.install()
  forking.is_possible = forking.is_possible and not has_a_window
  stage.install()
  if has_a_window then answers.play, answers.wait = play, wait end
  for line in io.lines() do
    local request = json.decode(line)
    if request["do"] == "reset" then forking.hand_back(line) end
    local answer = answers[request["do"]]
    local reply = answer and answer(request) or { error = "unknown request" }
    if not tunables and teller.player then
      tunables = scripts.tunables(teller.player.files)
      reply.tunables = tunables
    end
    -- On a line of its own, even if the game's last print had no line end.
    io.stdout:write("\ntileprobe ", json.encode(reply), "\n")
    io.stdout:flush()
  end
  os.exit(0)
end

return driver
