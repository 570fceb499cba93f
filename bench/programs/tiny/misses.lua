-- A getter that waits for memory, beside a function that only computes.
local COUNT = 400000

local function shuffled_units()
  local units = {}
  for number = 1, COUNT do
    units[number] = { position = { x = number } }
  end
  for last = COUNT, 2, -1 do
    local other = math.random(last)
    units[last], units[other] = units[other], units[last]
  end
  return units
end

local function x_of(unit)
  return unit.position.x
end

local function mix(number)
  number = (number * 31 + 7) % 1000003
  number = number ~ (number >> 3)
  return (number * 17 + 3) % 999983
end

math.randomseed(1)
local units = shuffled_units()
local sum = 1
for step = 1, 10 * COUNT do
  sum = mix(sum + x_of(units[sum % COUNT + 1]) + step)
end
print("misses", sum)
