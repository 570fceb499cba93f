-- The game that the pages speak of, with the labels and marks that they filter by.
local samplepoint = require("samplepoint")

local function work(ms)
  local stop, sum = os.clock() + ms / 1000, 0
  repeat
    for step = 1, 1000 do sum = sum + step end
  until os.clock() > stop
end

-- So that the collector has time of its own.
local function collect()
  local stop = os.clock() + 0.02
  repeat collectgarbage() until os.clock() > stop
end

local function update() work(3) end
local function draw() work(17) end

samplepoint.label("level", "cave")
samplepoint.mark("boss")
repeat
  for _ = 1, 10 do
    update()
    draw()
  end
until not os.getenv("PLAY_FOR_EVER")
collect()
samplepoint.mark("victory")
