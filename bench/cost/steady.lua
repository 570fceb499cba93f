-- Usage: steady.lua SECONDS. Stays on a handful of stacks, which the first samples all write.
local function spin()
  local sum = 0
  for number = 1, 100000 do
    sum = sum + number % 7
  end
  return sum
end

local deadline = os.clock() + tonumber(arg[1])
while os.clock() < deadline do
  spin()
end
