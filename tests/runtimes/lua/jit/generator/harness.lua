-- Runs generated programs, and keeps a transcript of all they do that should never vary.
local LONG_NAME = "a_name_that_is_too_long_for_lua_to_intern_it"

local transcript, kept, events, period, next_disturbance
local G = {} -- the globals of a program

local function show(value)
  if type(value) == "number" and value ~= value then
    return "nan" -- wasm leaves its sign open
  elseif math.type(value) == "float" then
    return string.format("%a", value)
  elseif type(value) == "table" then
    return "table " .. tostring(rawget(value, "id"))
  elseif type(value) == "function" then
    return "function"
  end
  return type(value) .. " " .. tostring(value)
end

local function note(...)
  local values = table.pack(...)
  for index = 1, values.n do
    values[index] = show(values[index])
  end
  transcript[#transcript + 1] = table.concat(values, ", ")
end
G.note = note

---- The debug library ----

function G.describe_frame(level)
  local info = debug.getinfo(level, "lnt")
  if not info then return end
  note(info.currentline, info.name, info.namewhat, info.istailcall)
  for index = 1, math.huge do
    local name, value = debug.getlocal(level, index)
    if not name then break end
    if name:sub(1, 1) ~= "(" then note(name, value) end -- temporaries hold leftovers
  end
  note(debug.getlocal(level, -1))
end

function G.set_local(wanted, value)
  for index = 1, math.huge do
    local name = debug.getlocal(2, index)
    if name == wanted then debug.setlocal(2, index, value) end
    if name == wanted or not name then return end
  end
end

function G.hook_for(event_count)
  return function(event, line)
    note(event, line, debug.getinfo(2, "l").currentline)
    event_count = event_count - 1
    if event_count == 0 then debug.sethook() end
  end
end

---- What may happen to a frame while it waits for a call or a metamethod ----

local function recurse(depth)
  return depth > 0 and 1 + recurse(depth - 1) or 0
end

local disturbances = {
  function() if coroutine.isyieldable() then note(coroutine.yield("yielded")) end end,
  function() recurse(120) end, -- moves the stack
  function() G.describe_frame(5) end,
  function() debug.sethook(G.hook_for(14), "crl") end,
  function() collectgarbage("step") end,
  function() if events % 4 == 0 then error("disturbed") end end,
  function() debug.sethook(G.hook_for(9), "", 3) end,
}

local function disturb()
  events = events + 1
  if events % period == 0 then
    next_disturbance = next_disturbance % #disturbances + 1
    disturbances[next_disturbance]()
  end
end
G.disturb = disturb

function G.disturb_every(event_count, first)
  period, next_disturbance = event_count, first
end

---- Objects ----

local Object = {}
local EVENTS = "add sub mul div mod pow idiv band bor bxor shl shr unm bnot concat len index \z
  newindex call close eq lt le"
for event in EVENTS:gmatch("%a+") do
  Object["__" .. event] = function(...)
    note(event, ...)
    disturb()
    return events % 3 > 0 and events, event
  end
end

function G.new_object()
  return setmetatable({ 1, nil, 3, id = "object", x = 0 }, Object)
end
G.closable = G.new_object

function G.new_guarded()
  local backing = { 10, 20, id = "backing", y = "backed" }
  return setmetatable({ nil, nil, 3, id = "guarded" }, { __index = backing, __newindex = backing })
end

local function method(self, value)
  note(debug.getinfo(1, "n").name, self, value)
  disturb()
  return self
end
local Base = { distant = method, [LONG_NAME] = method }
local Class = setmetatable({ inherited = method }, { __index = Base })
G.instance = setmetatable({ id = "instance", own = method }, { __index = Class })

---- Ways to call and to iterate ----

function G.pass(...)
  disturb()
  return ...
end

function G.count_to(limit, previous)
  disturb()
  if previous < limit then return previous + 1, limit end
end

function G.generate(limit)
  return coroutine.wrap(function()
    for count = 1, limit do coroutine.yield(count, -count) end
  end)
end

function G.try(f, ...)
  note(xpcall(f, debug.traceback, ...))
end

function G.through_c(f)
  string.gsub("ab", ".", function() note(f()) end)
end

function G.in_coroutine(f, ...)
  local thread = coroutine.create(f)
  note(coroutine.resume(thread, ...))
  while coroutine.status(thread) == "suspended" do
    note(debug.traceback(thread))
    note(coroutine.resume(thread, "resumed"))
  end
  note(debug.traceback(thread))
  note(coroutine.close(thread))
end

--- Holds a closure until the round ends, when the variables that it captured are out of scope.
function G.keep(f)
  if #kept < 8 then kept[#kept + 1] = f end
end

function G.end_round(...)
  debug.sethook()
  note(...)
  for _, f in ipairs(kept) do G.try(f) end
  debug.sethook()
  kept = {}
end

function run_program(source)
  transcript, kept, events = {}, {}, 0
  local globals = {}
  for name, value in pairs(G) do globals[name] = value end
  assert(load(source, "=program", "t", setmetatable(globals, { __index = _G })))()
  return (table.concat(transcript, "\n"):gsub("%-nan", "nan"))
end
