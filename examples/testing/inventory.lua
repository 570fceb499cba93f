-- A shop that prices its orders. `find_item` once searched a list, and took most of the time.

local items = {}

function stock(count)
  for id = 1, count do
    items[id] = { name = "item " .. id, price = id % 97 }
  end
end

local function find_item(id)
  return items[id]
end

local function describe(item, quantity)
  return string.format("%d x %s at %.2f", quantity, item.name:upper(), item.price * 1.2)
end

function price_orders(count)
  for order = 1, count do
    describe(find_item(order % #items + 1), order % 5 + 1)
  end
end
