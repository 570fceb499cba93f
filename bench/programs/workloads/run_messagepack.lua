-- Binary round trips: dispatch through tables of functions, and bytes one at a time.
local workload = require("workload")
local messagepack = require("MessagePack")

local records = workload.records(workload.input(1000, 700))
local sum = 0
for _ = 1, workload.scaled(25) do
  local bytes = messagepack.pack(records)
  sum = sum + #bytes + #messagepack.unpack(bytes)
end
print("messagepack", sum)
