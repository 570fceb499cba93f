-- Compares every bird with every other. This is what the profile should lead you to.
local Naive = {}
Naive.__index = Naive

function Naive.new(birds, sight)
  return setmetatable({ birds = birds, sight = sight }, Naive)
end

local function distance_squared(from, to)
  local dx, dy = to.x - from.x, to.y - from.y
  return dx * dx + dy * dy
end

-- Fills the start of `found`, and returns how much of it.
function Naive:find_neighbours(bird, found)
  local birds, reach = self.birds, self.sight * self.sight
  local count = 0
  for index = 1, #birds do
    local other = birds[index]
    if other ~= bird and distance_squared(bird, other) < reach then
      count = count + 1
      found[count] = other
    end
  end
  return count
end

return Naive
