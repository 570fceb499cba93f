-- Command lines, some of them wrong: classes, chained setters, deep copies and help text.
local workload = require("workload")
local argparse = require("argparse")

local function make_parser()
  local parser = argparse("pack", "Packs levels."):epilog("See the manual.")
  parser:flag("-v --verbose", "Says more."):count("*")
  parser:option("-j --jobs", "How many at once.", "2"):convert(tonumber)
  for _, name in ipairs({ "build", "check", "clean" }) do
    local command = parser:command(name, "Does " .. name .. ".")
    command:argument("files", "What to read."):args("+")
    command:option("-I --include", "Where to look."):count("*")
    command:option("--format", "What to write."):choices({ "json", "binary" })
  end
  return parser
end

local lines = {
  { "-vv", "build", "a.lua", "b.lua", "-Isrc", "--include=lib" },
  { "--jobs", workload.input("4", "16"), "check", "a.lua", "--format", "json" },
  { "clean", "a.lua", "--formt", "json" },
  { "-j", "many", "build", "a.lua" },
}
local sum = 0
for _ = 1, workload.scaled(600) do
  local parser = make_parser()
  for _, line in ipairs(lines) do
    sum = sum + (parser:pparse(line) and 1 or 0)
  end
  sum = sum + #parser:get_help()
end
print("argparse", sum)
