local chance = require("chance")

local FLOAT_FORMATS = { "%g", "%f", "%.0f", "%.1f", "%.2f", "%.9f", "%.15f", "%.0g", "%.1g", "%.3g", "%.15g", "%.17g", "%8.2f", "%+g", "%e" }
local INTEGER_FORMATS = { "%d", "%i", "%5d", "%05d", "%-5d", "%02x", "%X", "%18x", "%031d", "%40d", "%.3d", "%o", "%q" }
local EDGES = { 0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 0.15, 1e-4, 9.9999999999999e-5, 0.99999999999999995, 99999999999999.5, 1e14, 1e15, 1e100, 5e-324, 1 / 0 }

local FLOATS = {
  function() return chance.pick(EDGES) end,
  function() return math.random() * 10.0 ^ math.random(-6, 17) end,
  function() return math.random(1, 10 ^ math.random(15) // 1) / 10 ^ math.random(0, 18) end,
  function() return (math.random(10 ^ 13 // 1, 10 ^ 14 // 1) + 0.5) / 10 ^ math.random(0, 17) end,
  function() return 10.0 ^ math.random(-5, 15) * (1 + math.random(-60, 60) * 2 ^ -52) end,
}

for _ = 1, 4000 * chance.rounds do
  local float = chance.pick(FLOATS)() * chance.pick({ 1, -1 })
  print(float, chance.pick(FLOAT_FORMATS):format(float), chance.pick(FLOAT_FORMATS):format(float))

  local integer = (math.random(0) >> math.random(0, 64)) * chance.pick({ 1, -1 })
  print(integer, chance.pick(INTEGER_FORMATS):format(integer))

  local numeral = chance.pick({ "", "", "-", "+", " " }) .. chance.join({ "0", "1", "7", "9" }, 9)
    .. chance.pick({ ".", ".", ".", "..", "x" }) .. chance.join({ "0", "3", "5" }, 9)
    .. chance.pick({ "", "", "", "e2", " ", "." })
  print(numeral, tonumber(numeral) and ("%a"):format(tonumber(numeral)))
end
print(math.mininteger, ("%05d %x"):format(math.mininteger, math.mininteger))
