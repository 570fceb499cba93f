-- CGILua's templates: each page is translated, loaded and filled in.
local workload = require("workload")
local pages = require("cgilua.lp")

local PAGE = [[
<h1>Shelf <%= shelf %></h1>
<table><% for _, row in ipairs(rows) do %>
  <tr class="<%= row.ok and 'ok' or 'late' %>"><td><%= row.id %></td><td><%= escape(row.name) %></td>
  <td><%= ("%.2f"):format(row.price) %></td><td><%= table.concat(row.tags, ", ") %></td></tr>
<% end %></table>]]
local ENTITIES = { ['"'] = "&quot;", ["<"] = "&lt;", ["&"] = "&amp;" }

local parts
local scope = setmetatable({ rows = workload.records(workload.input(40, 25)) }, { __index = _G })

function scope.escape(text)
  return (text:gsub('["<&]', ENTITIES))
end

function scope.put(value)
  parts[#parts + 1] = tostring(value)
end

pages.setoutfunc("put")
local sum = 0
for shelf = 1, workload.scaled(2500) do
  parts, scope.shelf = {}, shelf
  pages.compile(PAGE .. shelf % 500, "=page", scope)()
  sum = sum + #table.concat(parts)
end
print("pages", sum)
