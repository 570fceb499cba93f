-- JSON round trips: recursion, short C calls and garbage.
local workload = require("workload")
local json = require("dkjson")

local records = workload.records(workload.input(1000, 700))
local sum = 0
for _ = 1, workload.scaled(12) do
  local text = json.encode(records)
  sum = sum + #text + #json.decode(text)
end
print("dkjson", sum)
