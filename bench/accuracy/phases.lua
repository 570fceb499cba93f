-- Runs phases of work in turn, and measures the truth about them with os.clock.

local work = require("work")

local CALIBRATION_RUNS = 3
local WARM_UP_SECONDS = 0.05

local phases = {}

local function best_seconds(run, prepare)
  local best = math.huge
  for _ = 1, CALIBRATION_RUNS do
    if prepare then
      prepare()
    end
    local start = os.clock()
    run()
    best = math.min(best, os.clock() - start)
  end
  return best
end

local function size_lasting(kind, seconds)
  local size = 1
  while true do
    local took = best_seconds(work[kind](size))
    if took >= seconds / 2 then
      return math.max(1, math.floor(size * seconds / took))
    end
    size = size * 2
  end
end

--- `plans` is a list of { kind, ms }.
function plan_phases(plans)
  for index, plan in ipairs(plans) do
    local seconds = plan.ms / 1000
    local deadline = os.clock() + WARM_UP_SECONDS
    local size
    repeat
      collectgarbage()
      size = size_lasting(plan.kind, seconds)
    until os.clock() > deadline
    local run, prepare = work[plan.kind](size)
    phases[index] = { run = run, prepare = prepare, seconds = 0 }
  end
  collectgarbage()
end

function run_each_phase()
  for _, phase in ipairs(phases) do
    if phase.prepare then
      phase.prepare()
    end
    -- Between two readings of the clock lies the time of one, which is no part of the phase.
    local before, start = os.clock(), os.clock()
    phase.run()
    local took = os.clock() - start
    phase.seconds = phase.seconds + took - math.min(start - before, took)
  end
end

--- With `period`, each round waits for the next multiple of it, so rounds never drift.
function run_rounds(seconds, period)
  local start = os.clock()
  repeat
    run_each_phase()
    if period then
      local due = start + ((os.clock() - start) // period + 1) * period
      repeat
      until os.clock() >= due
    end
  until os.clock() - start >= seconds
end

function true_ms(index)
  return phases[index].seconds * 1000
end
