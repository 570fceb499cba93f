-- Floating-point loops with no calls in them: escape times, then a vibrating string.
local function escape_time(real, imaginary)
  local x, y, steps = 0.0, 0.0, 0
  repeat
    x, y = x * x - y * y + real, 2.0 * x * y + imaginary
    steps = steps + 1
  until steps == 200 or x * x + y * y > 4.0
  return steps
end

local function vibrate(length, steps)
  local heights, speeds = {}, {}
  for index = 1, length do
    heights[index] = (index - 1) * (length - index) / length
    speeds[index] = 0.0
  end
  for _ = 1, steps do
    for index = 2, length - 1 do
      local pull = heights[index - 1] - 2.0 * heights[index] + heights[index + 1]
      speeds[index] = speeds[index] + 0.25 * pull
    end
    for index = 2, length - 1 do
      heights[index] = heights[index] + speeds[index]
    end
  end
  return heights[length // 2]
end

local sum = 0
for row = 1, 300 do
  for column = 1, 400 do
    sum = sum + escape_time(column / 140 - 2.1, row / 125 - 1.2)
  end
end
print("floats", sum, ("%.6f"):format(vibrate(500, 8000)))
