local render = {}

function render.flock(flock)
  canvas.fade()
  for _, bird in ipairs(flock.birds) do
    canvas.drawBird(bird.x, bird.y, math.atan(bird.vy, bird.vx))
  end
end

return render
