-- Files birds in cells as wide as they can see, so that only nine cells need searching.
local ROW_STRIDE = 1024
local NEARBY = {}
for row = -1, 1 do
  for column = -1, 1 do
    NEARBY[#NEARBY + 1] = row * ROW_STRIDE + column
  end
end
local NO_BIRDS = {}

local Grid = {}
Grid.__index = Grid

local function cell_of(bird, size)
  return bird.y // size * ROW_STRIDE + bird.x // size
end

function Grid.new(birds, sight)
  local cells = {}
  for _, bird in ipairs(birds) do
    local key = cell_of(bird, sight)
    cells[key] = cells[key] or {}
    table.insert(cells[key], bird)
  end
  return setmetatable({ cells = cells, sight = sight }, Grid)
end

-- Fills the start of `found`, and returns how much of it.
function Grid:find_neighbours(bird, found)
  local home, reach = cell_of(bird, self.sight), self.sight * self.sight
  local count = 0
  for nearby = 1, #NEARBY do
    local cell = self.cells[home + NEARBY[nearby]] or NO_BIRDS
    for index = 1, #cell do
      local other = cell[index]
      local dx, dy = other.x - bird.x, other.y - bird.y
      if dx * dx + dy * dy < reach and other ~= bird then
        count = count + 1
        found[count] = other
      end
    end
  end
  return count
end

return Grid
