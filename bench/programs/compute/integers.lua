-- Shifts, masks and division in very short loops, where a back-edge hook weighs the most.
local function crc32_of_xorshift(length)
  local state, crc = 88172645463325252, 0xFFFFFFFF
  for _ = 1, length do
    state = state ~ (state << 13)
    state = state ~ (state >> 7)
    state = state ~ (state << 17)
    crc = crc ~ (state & 0xFF)
    for _ = 1, 8 do
      crc = (crc >> 1) ~ (0xEDB88320 & -(crc & 1))
    end
  end
  return crc ~ 0xFFFFFFFF
end

local function collatz_steps(number)
  local steps = 0
  while number > 1 do
    steps = steps + 1
    if number % 2 == 0 then
      number = number // 2
    else
      number = 3 * number + 1
    end
  end
  return steps
end

local steps = 0
for start = 1, 100000 do
  steps = steps + collatz_steps(start)
end
print("integers", steps, crc32_of_xorshift(800000))
