// Lua for the tools to look at. The tests know its line numbers.

/** Spends nearly all its time in `hot`, lines 1 to 7, below `middle` and `outer`. */
export const HOT = `local function hot(values)
  local sum = 0
  for i = 1, #values do
    sum = (sum * 31 + values[i]) % 1000003
  end
  return sum
end
local function middle(values)
  local sum = 0
  for _ = 1, 2 do sum = sum + hot(values) end
  return sum
end
local function outer(values, rounds)
  local sum
  for _ = 1, rounds do sum = middle(values) end
  return sum
end
local values = {}
for i = 1, 3000 do values[i] = i end
print(outer(values, tonumber(arg[1]) or 100))
os.exit(tonumber(arg[2]) or 0)
`;

const values = Array.from({ length: 3000 }, (_, index) => index + 1);
export const HOT_OUTPUT = `${2 * values.reduce((sum, value) => (sum * 31 + value) % 1000003, 0)}\n`;

/** `outer` inlines `relay`, from another file, which calls `leaf`. */
export const INLINING = {
  "main.lua": `local relay = require("library")
local function idle(n) for _ = 1, n do end return n end
function leaf(n)
  for _ = 1, n do end
  return n
end
local function outer(rounds)
  local sum = 0
  for i = 1, rounds do
    sum = sum + relay(i % 2 == 0 and idle or leaf, 1)
  end
  return sum
end
print(outer(200000))
`,
  "library.lua": `-- A library.
local function relay(callee, n)
  local result = callee(n)
  return result
end
return relay
`,
};

/**
 * Compiles `count` functions that share a name, a line of definition and a function index. The
 * nth has its call on line n + 1. Each is then collected.
 */
export const twins = (count) => `for n = 1, ${count} do
  local text = "function twin(t)" .. ("\\n"):rep(n) .. "for i = 1, 3000 do t.x = rawlen(t) end end"
  assert(load(text, "=twin.lua"))()
  twin({})
  twin = nil
  collectgarbage()
end
`;

/** Makes each of V8's collections a full one, and so able to free a module. */
export const EAGER_COLLECTOR = ["--gc-global", "--max-semi-space-size=1"];
