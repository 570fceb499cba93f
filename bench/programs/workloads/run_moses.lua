-- Functional style: closures that are passed around, and a new table at every step.
local workload = require("workload")
local moses = require("moses")

local records = workload.records(workload.input(1000, 700))
local sum = 0
for round = 1, workload.scaled(80) do
  local cheap = moses.select(records, function(record)
    return record.price < 500 + round
  end)
  local by_tag = moses.groupBy(cheap, function(record)
    return record.tags[1]
  end)
  local places = moses.map(cheap, function(record)
    return moses.extend({ id = record.id }, record.pos)
  end)
  local tags = moses.flatten(moses.pluck(records, "tags"))
  local width = moses.reduce(places, function(total, place)
    return total + place.x
  end, 0)
  sum = sum + moses.size(by_tag) + #moses.unique(moses.first(tags, 100)) + width
  sum = sum + (moses.isEqual(moses.clone(places), places) and 1 or 0)
end
print("moses", sum)
