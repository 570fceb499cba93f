local FRAMES_PER_WAVE = 10

local frame = 0
local score = 0

local function reward(position)
  for harmonic = 1, 100 do
    score = score + math.cos(position * harmonic) / harmonic
  end
end

function update()
  if frame % FRAMES_PER_WAVE == 0 then
    local wave = frame // FRAMES_PER_WAVE
    world.spawn("wave " .. wave, 600 + wave % 5 * 100)
  end
  world.each(reward)
  frame = frame + 1
end
