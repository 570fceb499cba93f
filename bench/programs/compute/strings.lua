-- Formatting, concatenation and pattern matching over a made-up server log.
local function make_log(first_id)
  local lines = {}
  for id = first_id, first_id + 999 do
    local status = id % 11 == 0 and 404 or 200
    lines[#lines + 1] = ("GET /shelf-%d/item-%x.html %d %dms"):format(id % 17, id, status, id % 90)
  end
  return table.concat(lines, "\n")
end

local function capitalize(first, rest)
  return first:upper() .. rest
end

local sum = 0
for round = 1, 100 do
  local log = make_log(round * 1000)
  for path, status, duration in log:gmatch("GET (%S+) (%d+) (%d+)ms") do
    if status == "404" or path:find("shelf-3", 1, true) then
      sum = sum + tonumber(duration)
    end
  end
  local titled, words = log:gsub("(%l)(%l+)", capitalize)
  sum = sum + words + #titled:gsub("%d+", "#")
end
print("strings", sum)
