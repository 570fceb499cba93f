-- Kinds of work. Each takes a size and returns a function that does that much, and may also return
-- one that prepares for it. The function that does the work has the same name as its kind.

local work = {}

---- Plain Lua ----

local function count_to(size)
  local sum = 0
  for i = 1, size do
    sum = sum + i % 7
  end
  return sum
end

function work.plain(size)
  local function plain()
    count_to(size)
  end
  return plain
end

function work.other_plain(size)
  local function other_plain()
    count_to(size)
  end
  return other_plain
end

function work.in_coroutine(size)
  local resume = coroutine.wrap(function()
    while true do
      count_to(size)
      coroutine.yield()
    end
  end)
  local function in_coroutine()
    resume()
  end
  return in_coroutine
end

function work.switches(size)
  local resume = coroutine.wrap(function()
    while true do
      coroutine.yield()
    end
  end)
  local function switches()
    for _ = 1, size do
      resume()
    end
  end
  return switches
end

function work.errors(size)
  local function errors()
    for _ = 1, size do
      pcall(error, work)
    end
  end
  return errors
end

---- C functions, the collector and the host ----

function work.long_c_call(size)
  local text = ("word "):rep(size)
  local function long_c_call()
    text:gsub("%a+", "<%0>")
  end
  return long_c_call
end

function work.short_c_calls(size)
  local function short_c_calls()
    for i = 1, size do
      math.floor(i / 3)
      string.byte("abc", 2)
    end
  end
  return short_c_calls
end

function work.collector(size)
  local live = {}
  for i = 1, size do
    live[i] = {}
  end
  local function collector()
    collectgarbage()
    return live
  end
  return collector
end

function work.js_call(size)
  local function js_call()
    slow_js(size / 1000)
  end
  return js_call
end

function work.quick_finds(size)
  local function quick_finds()
    for _ = 1, size do
      string.find("a needle", "needle", 1, true)
    end
  end
  return quick_finds
end

function work.slow_find(size)
  local haystack = ("hay "):rep(size)
  local function slow_find()
    string.find(haystack, "needle", 1, true)
  end
  return slow_find
end

function work.slow_next(size)
  local emptied = {}
  for i = 1, size do
    emptied[i] = true
  end
  for i = 1, size do
    emptied[i] = nil
  end
  local function slow_next()
    next(emptied)
  end
  return slow_next
end

function work.slow_insert(size)
  local queue = {}
  for i = 1, size do
    queue[i] = i
  end
  local function slow_insert()
    table.insert(queue, 1, table.remove(queue))
  end
  return slow_insert
end

function work.slow_upper(size)
  local text = ("x"):rep(size)
  local function slow_upper()
    text:upper()
  end
  return slow_upper
end

function work.many_arguments(size)
  local numbers = { ("x"):rep(2000):byte(1, -1) }
  local function many_arguments()
    for _ = 1, size do
      math.max(table.unpack(numbers))
    end
  end
  return many_arguments
end

function work.long_set(size)
  local pattern = "[" .. ("a-f"):rep(300) .. "]"
  local text = ("z"):rep(size)
  local function long_set()
    text:find(pattern)
  end
  return long_set
end

function work.table_copy(size)
  local list = {}
  for i = 1, size do
    list[i] = i
  end
  local function table_copy()
    table.move(list, 1, size, 1, {})
  end
  return table_copy
end

function work.long_numeral(size)
  local numeral = (" "):rep(size) .. "1"
  local function long_numeral()
    tonumber(numeral)
  end
  return long_numeral
end

function work.long_replacement(size)
  local replacements = { a = ("x"):rep(size) }
  local text = ("a"):rep(30)
  local function long_replacement()
    text:gsub("a", replacements)
    text:gsub("a", replacements.a)
  end
  return long_replacement
end

function work.deep_error(size)
  local function descend(depth)
    if depth == 0 then
      error(work)
    end
    descend(depth - 1)
  end
  local function deep_error()
    pcall(descend, size)
  end
  return deep_error
end

---- Single instructions ----

function work.index_chain(size)
  local object = { inherited = true }
  for _ = 1, 500 do
    object = setmetatable({}, { __index = object })
  end
  local function index_chain()
    for _ = 1, size do
      local _ = object.inherited
    end
  end
  return index_chain
end

local scattered

--- A ring that is far larger than the caches, in an order that the processor cannot foresee.
local function scattered_ring(count)
  local nodes = {}
  for index = 1, count do
    local other = math.random(index)
    nodes[index] = nodes[other]
    nodes[other] = { false }
  end
  for index, node in ipairs(nodes) do
    node[1] = nodes[index % count + 1]
  end
  return nodes[1]
end

function work.cache_misses(size)
  scattered = scattered or scattered_ring(1000000)
  local function cache_misses()
    local node = scattered
    for _ = 1, size do
      node = node[1]
    end
    scattered = node
  end
  return cache_misses
end

function work.concatenation(size)
  local text = ("x"):rep(size)
  local function concatenation()
    return text .. text
  end
  return concatenation
end

function work.equality(size)
  local left, right = ("x"):rep(size), ("x"):rep(size)
  local function equality()
    return left == right
  end
  return equality
end

function work.ordering(size)
  local left, right = ("x"):rep(size) .. "a", ("x"):rep(size) .. "b"
  local function ordering()
    return left < right
  end
  return ordering
end

function work.table_growth(size)
  local full
  local capacity = 1 << math.floor(math.log(size, 2))
  local function fill()
    full = {}
    for i = 1, capacity do
      full[-i] = true
    end
  end
  local function table_growth()
    full.one_more = true
  end
  return table_growth, fill
end

---- Every form of loop ----

function work.float_for(size)
  local function float_for()
    for _ = 0.5, size do
    end
  end
  return float_for
end

function work.generic_for(size)
  local function step(limit, i)
    return i < limit and i + 1 or nil
  end
  local function generic_for()
    for _ in step, size, 0 do
    end
  end
  return generic_for
end

function work.while_loop(size)
  local function while_loop()
    local i = 0
    while i < size do
      i = i + 1
    end
  end
  return while_loop
end

function work.repeat_loop(size)
  local function repeat_loop()
    local i = 0
    repeat
      i = i + 1
    until i >= size
  end
  return repeat_loop
end

function work.loop_ending_in_if(size)
  local function loop_ending_in_if()
    local i = 0
    while true do
      i = i + 1
      if i >= size then
        return
      end
    end
  end
  return loop_ending_in_if
end

function work.goto_loop(size)
  local function goto_loop()
    local i = 0
    ::again::
    i = i + 1
    if i < size then
      goto again
    end
  end
  return goto_loop
end

function work.tail_calls(size)
  local function tail_calls(left)
    left = left or size
    if left > 0 then
      return tail_calls(left - 1)
    end
  end
  return tail_calls
end

---- Long loop bodies ----

local function long_loop(name, statements, last_statement, size)
  local source = ([[
    local size = ...
    local function empty() end
    local function %s()
      local x = 1
      for i = 1, size do %s %s end
    end
    return %s
  ]]):format(name, ("x = (x * 3 + i) % 1009 "):rep(statements), last_statement, name)
  return assert(load(source, "=generated"))(size)
end

function work.calls_empty(size)
  return long_loop("calls_empty", 40, "empty()", size)
end

function work.rare_hooks(size)
  return long_loop("rare_hooks", 1000, "", size)
end

function work.frequent_hooks(size)
  return long_loop("frequent_hooks", 1, "", size)
end

---- Calls that the jiterpreter inlines ----

-- Loaded once, so that it is already compiled when its size is chosen.
work.calls_inlinees = assert(load(([[
  local size = ...
  local function inlined_empty() end
  local function inlined_leaf(x, i)
    %s
    return x
  end
  local function inlined_middle(x, i)
    inlined_empty()
    return inlined_leaf(inlined_leaf(inlined_leaf(x, i), i), i) + 1
  end
  local function calls_inlinees()
    local x = 1
    for i = 1, size do x = inlined_middle(x, i) end
    return x
  end
  return calls_inlinees
]]):format(("x = (x * 3 + i) % 1009 "):rep(12)), "=generated"))

return work
