-- The builtins that have a quick way for their usual arguments, given usual and unusual ones.
local chance = require("chance")

local NONE = {}
local POSITIONS = {
  NONE, NONE, 1, 1, 2, 3, 4, 6, 0, -1, -2, -9, 41, 70, 2.0, "2", 1.5, true,
  math.maxinteger, math.mininteger, 1 << 32 | 1,
}
local TEXTS = { "", "a", "hello, world", "a\0b", ("long "):rep(12), ("x"):rep(40), "(a]", 12, 2.5 }
local PATTERNS = {
  "", "l", "^h", "^", "%a+", "(l)(l)", "()o()", "(%w+) (%w+)", "a]", "a)", "\0", "$", "(", "x*$", 2,
  ("()"):rep(18), ("()"):rep(19), ("()"):rep(30),
}

local function maybe(choices)
  local choice = chance.pick(choices)
  if choice ~= NONE then return choice end
end

local METATABLES = {
  NONE, NONE, NONE, {}, { __mode = "v" }, { __metatable = "hidden" }, { __metatable = false },
  { __index = function(_, key) return "at " .. key end },
  { __len = function() return 2 end },
  { __newindex = function(list, key, value) rawset(list, key, tostring(value) .. "!") end },
  { __pairs = function() return ipairs({ "own" }) end },
}

local function make_list()
  local list = chance.pick({ function() return {} end, function() return { "p", nil, "q" } end })()
  for index = 1, chance.pick({ 0, 1, 2, 3, 5, 6, 7, 20, 21, 40 }) do
    list[index] = math.random(30) == 1 and chance.pick(TEXTS) or chance.pick({ "a", "bc", "" })
  end
  if math.random(4) == 1 then list[math.random(8)] = nil end
  return setmetatable(list, maybe(METATABLES) or nil)
end

local function position()
  return maybe(POSITIONS)
end

local function small_position()
  return maybe({ NONE, NONE, NONE, 0, 1, 2, 3, 6, 7, 22, 2.0, true })
end

local LIST_USES = {
  function(list) return table.concat(list) end,
  function(list) return table.concat(list, maybe({ NONE, "", ", ", 1, true }), small_position(), small_position()) end,
  function(list) return table.unpack(list) end,
  function(list) return table.unpack(list, small_position(), small_position()) end,
  function(list) table.insert(list, maybe({ NONE, "new", 3 })) end,
  function(list) return rawget(list, maybe({ NONE, 1, 3, 7, 2.0, "x", TEXTS[5] })) end,
  function(list) return type(getmetatable(list)), getmetatable(list) == debug.getmetatable(list) end,
  function(list) for key, value in pairs(list) do return key, value end end,
}

local function shout(value)
  return "<" .. value .. ">"
end

local TEXT_USES = {
  function(text) return string.sub(text, position(), position()) end,
  function(text) return string.find(text, chance.pick(PATTERNS), position()) end,
  function(text) return string.find(text, chance.pick(PATTERNS), 1, maybe({ NONE, true })) end,
  function(text) return string.match(text, chance.pick(PATTERNS), position()) end,
  function(text) return tonumber(text), tonumber(chance.pick({ "e1", "inf", "nan", " 1", "0x1", ".5", "_" })) end,
  function(text)
    local prefix = ("p"):rep(chance.pick({ 0, 0, 7, 127, 128, 1020, 3000 }))
    local first, second = prefix .. text, prefix .. chance.pick(TEXTS) .. chance.pick({ "", "\0", "\255", "a" })
    return first < second, first <= second, first > second, first >= second
  end,
  function(text) return tostring(text), type(text), getmetatable(text) == getmetatable("") end,
  function(text)
    debug.setmetatable(0, maybe({ NONE, { __tostring = shout }, { __name = "unused" } }) or nil)
    getmetatable("").__tostring = maybe({ NONE, shout })
    local shown = tostring(text)
    debug.setmetatable(0, nil)
    getmetatable("").__tostring = nil
    return shown
  end,
}

for _ = 1, 4000 * chance.rounds do
  local list = make_list()
  for _ = 1, 3 do
    print(chance.outcome(chance.pick(LIST_USES), list))
  end
  print(rawlen(list), chance.outcome(chance.pick(TEXT_USES), chance.pick(TEXTS)))
end
