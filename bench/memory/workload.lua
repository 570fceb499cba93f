-- Keeps giving the profiler new stacks and new names. The host's tick() moves the clock.

local steps = {}

local function descend(depth)
  if depth == 0 then
    tick()
  else
    steps[math.random(#steps)](depth - 1)
  end
end

local loaded = 0

local function load_step()
  loaded = loaded + 1
  local name = "step" .. loaded
  local source = ("local descend = ...\nlocal function %s(depth) descend(depth) end\nreturn %s")
    :format(name, name)
  return assert(load(source, "@" .. name .. ".lua"))(descend)
end

math.randomseed(1)
for slot = 1, 8 do
  steps[slot] = load_step()
end

function run_ticks(count)
  for done = 1, count do
    if done % 100 == 0 then
      steps[math.random(#steps)] = load_step()
    end
    descend(math.random(3))
  end
end
