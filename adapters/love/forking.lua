-- On Linux, each life is played by a child of the process that has played the opening. That spares it the game's loading.

local ffi = _G.require("ffi")

local forking = { is_possible = jit.os == "Linux" }

local PIECE_BYTES = 4096

ffi.cdef([[
  int fork(void); int waitpid(int, int *, int); int pipe(int *); int close(int); void _exit(int);
  long read(int, void *, unsigned long); long write(int, const void *, unsigned long);
]])

local to_the_parent

function forking.install()
  -- What one process had read ahead would be lost to the other.
  io.stdin:setvbuf("no")
  local new_thread = love.thread and love.thread.newThread
  if not new_thread then return end
  function love.thread.newThread(...)
    forking.is_possible = false
    return new_thread(...)
  end
end

--- In a child, this does not return.
---@param request string
function forking.hand_back(request)
  if to_the_parent then
    ffi.C.write(to_the_parent, request, #request)
    ffi.C._exit(0)
  end
end

---@return string? request Nothing in the child. In the parent, what that has handed back as it ended.
function forking.fork()
  local ends = ffi.new("int[2]")
  ffi.C.pipe(ends)
  local child = ffi.C.fork()
  if child == 0 then
    to_the_parent = ends[1]
    return nil
  end
  ffi.C.close(ends[1])
  local piece, request = ffi.new("char[?]", PIECE_BYTES), ""
  repeat
    local length = math.max(tonumber(ffi.C.read(ends[0], piece, PIECE_BYTES)), 0)
    request = request .. ffi.string(piece, length)
  until length == 0
  ffi.C.close(ends[0])
  local status = ffi.new("int[1]")
  ffi.C.waitpid(child, status, 0)
  if request == "" then os.exit(status[0] == 0 and 0 or 1) end
  return request
end

return forking
