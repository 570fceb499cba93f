-- table.sort with and without a Lua comparator, and a sort written in Lua.
local seed = 1

local function random_list(length)
  local list = {}
  for index = 1, length do
    seed = seed * 48271 % 2147483647
    list[index] = seed
  end
  return list
end

local function shell_sort(list)
  local gap = #list // 2
  while gap > 0 do
    for index = gap + 1, #list do
      local value, slot = list[index], index
      while slot > gap and list[slot - gap] > value do
        list[slot] = list[slot - gap]
        slot = slot - gap
      end
      list[slot] = value
    end
    gap = gap // 2
  end
end

local function sort_descending(list)
  table.sort(list, function(left, right)
    return left > right
  end)
end

local sum = 0
for _ = 1, 20 do
  for _, sort in ipairs({ table.sort, sort_descending, shell_sort }) do
    local list = random_list(10000)
    sort(list)
    sum = sum + list[100]
  end
end
print("sorting", sum)
