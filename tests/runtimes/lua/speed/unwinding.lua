-- Errors and yields, from every kind of call and through every kind of frame.
local chance = require("chance")

local function note(...)
  print(chance.outcome(function(...) return ... end, ...))
  return ...
end

local ENDS = {
  function() return "returned" end,
  function() error("raised") end,
  function() return error("raised in a tail call", 2) end,
  function() error(7) end,
  function() assert(false, "asserted") end,
  function() return assert(nil) end,
  function() local absent; return absent.field end,
  function() chance.absent.field = 1 end,
  function() note(chance.absent()) end,
  function() return chance:absent() end,
  function() for _ in 7 do end end,
  function() return #chance.absent end,
  function() return chance.absent + 1 end,
  function() return 1 & {} end,
  function() return -chance end,
  function() return "a" .. chance.absent .. "b" .. 2 end,
  function() return {} .. setmetatable({}, { __name = "named" }) end,
  function() return chance < 1 end,
  function() if chance <= chance then return "never" end end,
  function() return table.sort({ 1, "a" }) end,
  function() return setmetatable({}, { __index = true }).field end,
  function() return setmetatable({}, { __call = 7 })() end,
  function() return setmetatable({}, { __add = 7 }) + 1 end,
  function() return table.unpack(setmetatable({}, { __index = 7 }), 1, 2) end,
  function() return nil .. setmetatable({}, { __concat = function() return coroutine.yield() end }) .. 1 end,
  function() note(coroutine.yield("yielded", 2)) end,
  function() return coroutine.yield("yielded in a tail call") end,
  function() coroutine.yield(); error("raised after a yield") end,
  function() return note(pcall(error, "raised by pcall itself")) end,
  function() return note(coroutine.wrap(coroutine.yield)("yielded by the body itself")) end,
}

local function handler(message)
  return debug.getinfo(3, "l").currentline .. " handled " .. tostring(message)
end

local function drain(thread)
  repeat note(coroutine.resume(thread, "resumed", nil)) until coroutine.status(thread) == "dead"
  return note(coroutine.close(thread))
end

local FRAMES = {
  function(inner) return (note(inner())) end,
  function(inner) return inner() end,
  function(inner, ...) return select("#", ...), inner() end,
  function(inner) return note(pcall(inner)) end,
  function(inner) return note(xpcall(inner, handler)) end,
  function(inner) return drain(coroutine.create(inner)) end,
  function(inner) return drain(coroutine.create(inner)) end,
  function(inner) return coroutine.wrap(inner)() end,
  function(inner) return setmetatable({}, { __index = function() return inner() end }).field end,
  function(inner) return setmetatable({}, { __index = setmetatable({}, { __index = inner }) })[1] end,
  function(inner) setmetatable({}, { __newindex = inner }).field = 1; return "stored" end,
  function(inner) return table.unpack(setmetatable({}, { __index = inner }), 1, 1) end,
  function(inner) return setmetatable({}, { __lt = inner }) < 1 end,
  function(inner) return note(pcall(pcall, inner)) end,
  function(inner) for first, second in pcall, inner do return first, second end end,
  function(inner) for first in coroutine.wrap(inner) do return first end end,
  function(inner) for first in function() return inner() end do return first end end,
  function(inner) return (("x"):gsub(".", function() note(inner()) end)) end,
  function(inner)
    local _ <close> = setmetatable({}, { __close = function(_, failure) note("closed", failure) end })
    return inner()
  end,
  function(inner)
    local _ <close> = setmetatable({}, { __close = function() inner() end })
  end,
}

for _ = 1, 4000 * chance.rounds do
  local program = chance.pick(ENDS)
  for _ = 1, math.random(0, 4) do
    local inner, frame = program, chance.pick(FRAMES)
    program = function() return frame(inner, "extra") end
  end
  note(pcall(program))
end

-- A traceback names a function after the loaded module that has it.
local function trace() return (debug.traceback():match("in function '[^']*'")) end
for _, module in ipairs({ trace, { field = trace }, { [("long"):rep(20)] = trace }, { trace }, { { deep = trace } }, 7 }) do
  package.loaded.module = module
  note(pcall(trace))
end
