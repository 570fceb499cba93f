-- Printing nested tables: sorting with a comparator, methods, and a buffer of small strings.
local workload = require("workload")
local inspect = require("inspect")

local records = workload.records(workload.input(600, 400))
local sum = 0
for _ = 1, workload.scaled(20) do
  sum = sum + #inspect(records)
end
print("inspect", sum)
