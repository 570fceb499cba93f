local steering = require("steering")

local SIGHT = 42
local START_SPEED = 120

local Flock = {}
Flock.__index = Flock

function Flock.new(width, height)
  return setmetatable({ width = width, height = height, birds = {} }, Flock)
end

function Flock:hatch()
  local heading = math.random() * 2 * math.pi
  return {
    x = math.random() * self.width,
    y = math.random() * self.height,
    vx = math.cos(heading) * START_SPEED,
    vy = math.sin(heading) * START_SPEED,
  }
end

function Flock:resize(count)
  local birds = {}
  for index = 1, count do
    birds[index] = self.birds[index] or self:hatch()
  end
  self.birds = birds
end

function Flock:move(seconds)
  for _, bird in ipairs(self.birds) do
    bird.x = (bird.x + bird.vx * seconds) % self.width
    bird.y = (bird.y + bird.vy * seconds) % self.height
  end
end

function Flock:update(search, seconds)
  local index = search.new(self.birds, SIGHT)
  local neighbours = {} -- reused, so that a frame makes little garbage
  for _, bird in ipairs(self.birds) do
    local count = index:find_neighbours(bird, neighbours)
    steering.steer(bird, neighbours, count, seconds)
  end
  self:move(seconds)
end

return Flock
