-- Parsing, normalising and resolving addresses: classes with inheritance, and long patterns.
local workload = require("workload")
local URI = require("uri")

local random = workload.random
local addresses = {}
for index = 1, 500 do
  addresses[index] = ("HTTP://Example.com:%d/a/./%d/../%%7Efile%d?q=%d#top"):format(
    79 + random(3),
    random(99),
    random(999),
    random(9999)
  )
end
local sum = 0
for _ = 1, workload.scaled(14) do
  for _, address in ipairs(addresses) do
    local base = assert(URI:new(address))
    local link = assert(URI:new("../images/logo.png?size=2", base))
    link:relativize(base)
    sum = sum + #tostring(base) + #tostring(link)
  end
end
print("uri", sum)
