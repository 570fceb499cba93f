-- The three rules of flocking: stay close, fly alike, and do not collide.
local COHESION = 1.2
local ALIGNMENT = 2.5
local SEPARATION = 2200
local WANDER = 900
local MIN_SPEED, MAX_SPEED = 80, 170

local steering = {}

local function pull_of_neighbours(bird, neighbours, count)
  local follow_x, follow_y, avoid_x, avoid_y = 0.0, 0.0, 0.0, 0.0
  for index = 1, count do
    local other = neighbours[index]
    local dx, dy = other.x - bird.x, other.y - bird.y
    local crowding = SEPARATION / (dx * dx + dy * dy + 1)
    follow_x = follow_x + dx * COHESION + (other.vx - bird.vx) * ALIGNMENT
    follow_y = follow_y + dy * COHESION + (other.vy - bird.vy) * ALIGNMENT
    avoid_x = avoid_x - dx * crowding
    avoid_y = avoid_y - dy * crowding
  end
  return (follow_x + avoid_x) / count, (follow_y + avoid_y) / count
end

local function limit_speed(bird)
  local speed = math.sqrt(bird.vx * bird.vx + bird.vy * bird.vy) + 1e-9
  local scale = math.min(math.max(speed, MIN_SPEED), MAX_SPEED) / speed
  bird.vx, bird.vy = bird.vx * scale, bird.vy * scale
end

function steering.steer(bird, neighbours, count, seconds)
  local pull_x, pull_y = 0.0, 0.0
  if count > 0 then
    pull_x, pull_y = pull_of_neighbours(bird, neighbours, count)
  end
  bird.vx = bird.vx + (pull_x + (math.random() - 0.5) * WANDER) * seconds
  bird.vy = bird.vy + (pull_y + (math.random() - 0.5) * WANDER) * seconds
  limit_speed(bird)
end

return steering
