-- Validation in which a third of the checks fail: errors, varargs, __index and __call functions.
local workload = require("workload")
local check = require("luassert")

local function validate(record)
  check.is_string(record.name)
  check.is_not_nil(record.pos)
  check.are.same({ x = record.pos.x, y = record.pos.y }, record.pos)
  check.has_error(function()
    return record.missing.field
  end)
  check.is_false(record.ok)
end

local records = workload.records(workload.input(500, 300))
local failures = 0
for _ = 1, workload.scaled(12) do
  for _, record in ipairs(records) do
    failures = failures + (pcall(validate, record) and 0 or 1)
  end
end
print("luassert", failures)
