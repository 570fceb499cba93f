-- Millions of calls to builtins that each return at once.
local TEXT = "pack my box with five dozen liquor jugs"

local stack = {}
local sum = 0
for round = 1, 1000000 do
  local position = round % #TEXT + 1
  table.insert(stack, math.max(TEXT:byte(position), 100))
  sum = sum + math.floor(math.sqrt(round)) + math.abs(position - 20)
  sum = sum + select("#", round, position) + #TEXT:sub(position, position + 2)
  if type(stack[8]) == "number" then
    sum = sum + table.remove(stack)
  end
end
print("builtins", sum)
