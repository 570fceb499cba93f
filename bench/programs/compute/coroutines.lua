-- Chains of generators that do almost nothing between switches.
local function count_to(last)
  return coroutine.wrap(function()
    for number = 1, last do
      coroutine.yield(number)
    end
  end)
end

local function running_total(source)
  return coroutine.wrap(function()
    local total = 0
    for number in source do
      total = total + number
      coroutine.yield(total)
    end
  end)
end

local sum = 0
for _ = 1, 6000 do
  for total in running_total(running_total(count_to(100))) do
    sum = sum + total
  end
end
print("coroutines", sum)
