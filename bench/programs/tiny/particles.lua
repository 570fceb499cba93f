-- Particles that move by a handful of one-line functions.
local function dot(left, right)
  return left.x * right.x + left.y * right.y
end

local function length(vector)
  return math.sqrt(dot(vector, vector))
end

local function clamp(value, low, high)
  if value < low then
    return low
  elseif value > high then
    return high
  end
  return value
end

local function cell_of(point)
  return math.floor(point.x / 16) * 64 + math.floor(point.y / 16)
end

local function wind(phase)
  return math.sin(phase) * 0.5
end

local function move(particles, time)
  local crowds = {}
  for _, particle in ipairs(particles) do
    local velocity = particle.velocity
    local speed = length(velocity)
    particle.x = clamp(particle.x + velocity.x / speed + wind(time + particle.y), 200.0, 700.0)
    particle.y = clamp(particle.y + velocity.y / speed, 200.0, 700.0)
    local cell = cell_of(particle)
    crowds[cell] = (crowds[cell] or 0) + 1
  end
  return crowds[cell_of(particles[1])]
end

math.randomseed(1)
local particles = {}
for number = 1, 3000 do
  local velocity = { x = math.random() - 0.5, y = math.random() - 0.5 }
  particles[number] = { x = math.random() * 900, y = math.random() * 900, velocity = velocity }
end
local sum = 0
for time = 1, 300 do
  sum = sum + move(particles, time)
end
print("particles", sum)
