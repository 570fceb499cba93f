-- What tests/embedding/app ran for fixture.nettrace. A print took 10 ms, and a look at the clock 0.05.
local samplepoint = require("samplepoint")

local function hot(rounds)
  local total = 0
  for round = 1, rounds do
    total = total + round
  end
  print()
  return total
end

local function litter()
  for index = 1, 500 do
    local _ = { index, "item " .. index }
  end
  collectgarbage()
end

samplepoint.label("level", "cave")
hot(1)
samplepoint.mark("boss")
samplepoint.counter("enemies", 3)
in_scope("physics", function() hot(1e6) end)
samplepoint.counter("enemies", 5)
samplepoint.label("level", nil)
litter()
load("local n = 0 for _ = 1, 1e6 do n = n + 1 end" .. (" n = n + 1"):rep(1000), "=huge")()
write_event("héllo ✓", 2.5)
mark(nil)
coroutine.wrap(function() print() end)()
