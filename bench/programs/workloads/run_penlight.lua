-- Lexing, serialising and templates, with chunks loaded at run time.
local workload = require("workload")
local lexer = require("pl.lexer")
local pretty = require("pl.pretty")
local xml = require("pl.xml")
local template = require("pl.template")

local PAGE = [[
<l>
# for _, r in ipairs(rows) do
<r id='$(r.id)'><x>$(r.pos.x)</x></r>
# end
</l>]]

local source = workload.read(workload.input("5.1/argparse.lua", "5.1/markdown.lua"))
local records = workload.records(300)
local sum = 0
for _ = 1, workload.scaled(12) do
  for _ in lexer.lua(source) do
    sum = sum + 1
  end
  sum = sum + #assert(pretty.read(pretty.write(records)))
  local page = assert(template.substitute(PAGE, { rows = records, ipairs = ipairs }))
  sum = sum + #assert(xml.parse(page, false, true))
end
print("penlight", sum)
