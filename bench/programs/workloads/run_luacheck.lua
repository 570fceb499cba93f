-- A linter of 11,000 lines, with a flat profile.
local workload = require("workload")
local luacheck = require("luacheck")

local names = workload.input(
  { "dkjson", "markdown", "argparse" },
  { "pl/xml", "pl/stringx", "pl/tablex", "pl/Date" }
)
local sources = {}
for index, name in ipairs(names) do
  sources[index] = workload.read("5.1/" .. name .. ".lua")
end
local sum = 0
for _ = 1, workload.scaled(3) do
  local report = luacheck.check_strings(sources, { std = "max" })
  assert(report.fatals == 0)
  sum = sum + report.warnings
end
print("luacheck", sum)
