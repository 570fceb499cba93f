-- Shared by the drivers. LUAROOT is Debian's share/lua tree, and SCALE multiplies the work.
-- TRAINING selects other input, for a profile that is then measured on the usual one.
local workload = {}

local root = os.getenv("LUAROOT") or "/usr/share/lua"
local scale = tonumber(os.getenv("SCALE") or "1")

for _, version in ipairs(_VERSION == "Lua 5.1" and { "5.1" } or { "5.4", "5.3", "5.1" }) do
  local folder = root .. "/" .. version
  package.path = package.path .. (";%s/?.lua;%s/?/init.lua"):format(folder, folder)
end

function workload.input(usual, training)
  return os.getenv("TRAINING") and training or usual
end

function workload.scaled(count)
  return math.max(1, math.floor(count * scale + 0.5))
end

function workload.read(path_in_root)
  local file = assert(io.open(root .. "/" .. path_in_root, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local seed = workload.input(7, 1234) -- stays small enough for 32-bit integers and doubles alike

function workload.random(limit)
  seed = (seed * 75 + 74) % 65537
  return seed % limit + 1
end

function workload.records(count)
  local random = workload.random
  local records = {}
  for id = 1, count do
    records[id] = {
      id = id,
      name = 'item "' .. random(9999) .. '"',
      price = random(999) + 0.5,
      ok = id % 3 == 0,
      tags = { "t" .. random(9), "u" .. random(99) },
      pos = { x = random(500), y = random(500) },
    }
  end
  return records
end

return workload
