-- One-line functions that are reached by every way but a plain call.
local Money = {}

local function money(cents)
  return setmetatable({ cents = cents }, Money)
end

function Money.__index(_, field)
  return #field
end

function Money.__lt(left, right)
  return left.cents < right.cents
end

function Money.__call(price, count)
  return price.cents * count
end

local function step(prices, index)
  if index < #prices then
    return index + 1, prices[index + 1]
  end
end

local function is_dearer(left, right)
  return left.cents > right.cents
end

local function all_but_first(...)
  return select(2, ...)
end

local function add_up(prices, limit)
  local sum = 0
  for index, price in step, prices, 0 do
    local count, tax = all_but_first(price, index % 3, price.tax)
    if price < limit then
      sum = sum + price(count) + tax
    end
  end
  return sum
end

local sum = 0
for round = 1, 500 do
  local prices = {}
  for index = 1, 200 do
    prices[index] = money((index * 7919 + round) % 1000)
  end
  table.sort(prices, is_dearer)
  for limit = 100, 1000, 100 do
    sum = sum + add_up(prices, money(limit))
  end
end
print("callbacks", sum)
