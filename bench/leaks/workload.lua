-- Builds and prints small trees of records, and keeps one record of every twentieth.
local function build(depth, id)
  local record = { id = id, name = "record " .. id, children = {} }
  for index = 1, depth > 0 and 2 or 0 do
    record.children[index] = build(depth - 1, id * 2 + index)
  end
  return record
end

local function encode(record)
  local parts = {}
  for index, child in ipairs(record.children) do
    parts[index] = encode(child)
  end
  return ("{%s,%d,[%s]}"):format(record.name:upper(), record.id, table.concat(parts, ","))
end

function work(first, last)
  kept = first == 1 and {} or kept
  for round = first, last do
    encode(build(4, round))
    if round % 20 == 0 then
      kept[#kept + 1] = build(0, round)
    end
  end
end

function fill(objects)
  kept = {}
  for index = 1, objects // 2 do
    kept[index] = { id = index, name = "record " .. index }
  end
end
