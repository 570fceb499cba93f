-- Tiny recursive functions: nearly all calls and returns.
local function fibonacci(n)
  if n < 2 then
    return n
  end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function takeuchi(x, y, z)
  if y >= x then
    return z
  end
  return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y))
end

local sum = 0
for _ = 1, 14 do
  sum = sum + fibonacci(27) + takeuchi(21, 14, 7)
end
print("recursion", sum)
