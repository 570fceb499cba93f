-- Balls that bounce off the walls and each other. The page supplies `draw`.
local samplepoint = require("samplepoint")

local SIZE, RADIUS = 400, 4
local balls = {}
for index = 1, 200 do
  balls[index] = { x = math.random(SIZE), y = math.random(SIZE), vx = math.random(), vy = math.random() }
end

local function move(ball)
  ball.x, ball.y = ball.x + ball.vx, ball.y + ball.vy
  if ball.x < 0 or ball.x > SIZE then ball.vx = -ball.vx end
  if ball.y < 0 or ball.y > SIZE then ball.vy = -ball.vy end
end

-- Tries every pair, which is what the profile will show.
local function collide()
  for index, a in ipairs(balls) do
    for other = index + 1, #balls do
      local b = balls[other]
      local dx, dy = b.x - a.x, b.y - a.y
      local is_closing = dx * (b.vx - a.vx) + dy * (b.vy - a.vy) < 0
      if is_closing and math.sqrt(dx * dx + dy * dy) < 2 * RADIUS then
        a.vx, a.vy, b.vx, b.vy = b.vx, b.vy, a.vx, a.vy
      end
    end
  end
end

function frame()
  samplepoint.label("phase", "physics")
  collide()
  samplepoint.label("phase", "draw")
  for _, ball in ipairs(balls) do
    move(ball)
    draw(ball.x, ball.y, RADIUS)
  end
  samplepoint.label("phase", nil)
end
