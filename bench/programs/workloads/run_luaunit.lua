-- Assertions that compare tables deeply, and explain the ones that fail.
local workload = require("workload")
local unit = require("luaunit")

local records = workload.records(workload.input(300, 200))
local sum = 0
for _ = 1, workload.scaled(80) do
  for index, record in ipairs(records) do
    local other = index % 4 == 0 and records[1] or record
    local copy = { tags = { other.tags[1], other.tags[2] }, x = other.pos.x }
    local passed, message = pcall(unit.assertEquals, copy, { tags = record.tags, x = record.pos.x })
    sum = sum + (passed and 1 or select(2, message:gsub("tags", "")))
    unit.assertItemsEquals(record.tags, { record.tags[2], record.tags[1] })
    unit.assertStrContains(record.name, "item")
    unit.assertErrorMsgContains("too dear", error, "too dear: " .. record.price)
  end
end
print("luaunit", sum)
