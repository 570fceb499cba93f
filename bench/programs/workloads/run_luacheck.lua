-- A linter of 11,000 lines, with a flat profile.
local workload = require("workload")
local luacheck = require("luacheck")

local sources = {
  workload.read("5.1/dkjson.lua"),
  workload.read("5.1/markdown.lua"),
  workload.read("5.1/argparse.lua"),
}
local sum = 0
for _ = 1, workload.scaled(3) do
  local report = luacheck.check_strings(sources, { std = "max" })
  assert(report.fatals == 0)
  sum = sum + report.warnings
end
print("luacheck", sum)
