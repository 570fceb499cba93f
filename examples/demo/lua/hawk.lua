-- Plans its dive by trying routes until time is up, which makes one frame far too slow.
local samplepoint = require("samplepoint")

local PLANNING_SECONDS = 0.15
local ROUTE_LENGTH = 8
local REACH = 140
local PANIC = 50

local hawk = {}

local function random_route(birds)
  local route = {}
  for step = 1, ROUTE_LENGTH do
    local bird = birds[math.random(#birds)]
    route[step] = { x = bird.x, y = bird.y }
  end
  return route
end

local function route_length(route)
  local length = 0
  for step = 2, #route do
    local dx, dy = route[step].x - route[step - 1].x, route[step].y - route[step - 1].y
    length = length + math.sqrt(dx * dx + dy * dy)
  end
  return length
end

local function plan(birds)
  local deadline = os.clock() + PLANNING_SECONDS
  local best, best_length = nil, math.huge
  repeat
    for _ = 1, 50 do
      local route = random_route(birds)
      local length = route_length(route)
      if length < best_length then
        best, best_length = route, length
      end
    end
  until os.clock() > deadline
  return best
end

function hawk.dive(birds)
  samplepoint.mark("hawk")
  local target = plan(birds)[1]
  for _, bird in ipairs(birds) do
    local dx, dy = bird.x - target.x, bird.y - target.y
    if dx * dx + dy * dy < REACH * REACH then
      bird.vx, bird.vy = bird.vx + dx * PANIC, bird.vy + dy * PANIC
    end
  end
end

return hawk
