-- Where a table with holes ends, and the order of its integer keys, follow from how it has grown.
local chance = require("chance")

local function describe(subject)
  local integers, names = {}, {}
  for key, value in pairs(subject) do
    table.insert(math.type(key) and integers or names, key .. "=" .. value)
  end
  table.sort(names)
  if #names > 0 then table.sort(integers) end -- which node is free then depends on the hash's seed
  return #subject .. " " .. table.concat(integers, ",") .. " " .. table.concat(names, ",")
end

local ON_LISTS = {
  function(list, value) list[#list + 1] = value end,
  function(list, value) table.insert(list, value) end,
  function(list, value) table.insert(list, math.random(#list + 1), value) end,
  function(list) return table.remove(list) end,
  function(list) return #list > 0 and table.remove(list, math.random(#list)) end,
}
local WITH_HOLES = {
  function(list, value) list[math.random(-1, 20)] = value end,
  function(list) list[math.random(#list + 1)] = nil end,
  ON_LISTS[1], ON_LISTS[2], table.unpack(ON_LISTS),
}
local WITH_NAMES = {
  function(record, value) record["name" .. math.random(40)] = value end,
  function(record, value) record["name" .. math.random(40)] = value end,
  function(record) record["name" .. math.random(40)] = nil end,
  ON_LISTS[1], table.unpack(ON_LISTS),
}

for round = 1, 1200 * chance.rounds do
  local subject = chance.pick({ {}, { 1, 2, 3 }, setmetatable({}, {}) })
  local steps = round % 2 == 0 and WITH_HOLES or WITH_NAMES
  for step = 1, math.random(round % 100 == 1 and 2000 or 60) do
    io.write(tostring(chance.pick(steps)(subject, step) or ""))
  end
  print("", describe(subject))
  for key in pairs(subject) do subject[key] = nil end
  print(next(subject))
end
