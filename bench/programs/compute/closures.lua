-- Lazy pipelines made of closures, upvalues and generic for loops.
local function range(last)
  local current = 0
  return function()
    current = current + 1
    if current <= last then
      return current
    end
  end
end

local function map(source, transform)
  return function()
    local value = source()
    return value and transform(value)
  end
end

local function filter(source, accepts)
  return function()
    for value in source do
      if accepts(value) then
        return value
      end
    end
  end
end

local sum = 0
for factor = 1, 100000 do
  local multiples = map(range(20), function(value)
    return value * factor
  end)
  local kept = filter(multiples, function(value)
    return value % 3 ~= 0
  end)
  for value in kept do
    sum = sum + value
  end
end
print("closures", sum)
