-- A game-style scheduler: 200 coroutines woken through lua-binaryheap.
local workload = require("workload")
local heap = require("binaryheap").minUnique()

local steps = workload.scaled(1000)
local sum = 0

local function think(effort)
  local result = 0
  for step = 1, effort do
    result = result + step % 7
  end
  return result
end

local function actor()
  for _ = 1, steps do
    sum = sum + think(100)
    coroutine.yield(workload.random(50))
  end
end

for start = 1, workload.input(200, 130) do
  heap:insert(start, coroutine.create(actor))
end
while heap:peek() do
  local thread, now = heap:pop()
  local succeeded, delay = coroutine.resume(thread)
  assert(succeeded, delay)
  if delay then
    heap:insert(now + delay, thread)
  end
end
print("heap_coro", sum)
