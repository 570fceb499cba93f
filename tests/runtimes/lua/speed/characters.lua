-- The builtins that generated code runs itself for a single byte, and all that is near that case.
local chance = require("chance")

local PLACES = { 0, 1, 1, 2, 2, 3, 3, 4, 60, -1, -2, 2.0, 2.5, "2", math.maxinteger, math.mininteger }

local function parts(text, first, last) return text:sub(first, last), text:byte(first, last) end
local function character(byte) return (string.char(byte)) end

for round = 1, 3000 * chance.rounds do
  local is_usual = round < 500 or math.random(4) > 1
  local text = string.char(math.random(0, 255), 97, 98) .. chance.pick({ "", ("long"):rep(20) })
  local first = is_usual and math.random(3) or chance.pick(PLACES)
  print(chance.outcome(parts, text, first, is_usual and first or chance.pick(PLACES)))
  print(chance.outcome(character, is_usual and math.random(0, 255) or chance.pick({ -1, 256, 1 << 32, "65", 66.0 })))
  if round % 100 == 0 then collectgarbage() end
end
