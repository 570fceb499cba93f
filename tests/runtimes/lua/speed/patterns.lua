local chance = require("chance")

local PIECES = {
  "a", "b", "a", "b", ".", " ", "1", "\0", "\200", "%a", "%A", "%c", "%d", "%g", "%l", "%p", "%s", "%S",
  "%u", "%w", "%W", "%x", "%z", "%.", "%%", "%q", "[ab]", "[^a]", "[a-c1]", "[%s%d]", "[]]", "[^]]", "[a-]",
  "[a-%]]", "[%a-z]", "[b-a]", "*", "+", "-", "?", "*", "+", "-", "(", ")", "()", "(a*)", "(.-)", "(%w+)",
  "%1", "%2", "%0", "%b()", "%baa", "%b", "%f[%w]", "%f[^a]", "%f", "^", "$", "[", "]", "%",
}
local BYTES = { "a", "b", "a", "b", "c", "Z", "1", " ", "\n", "(", ")", "]", "%", "-", ".", "\0", "\200", "\127" }

local function every_match(subject, pattern, start)
  local found = {}
  for first, second in subject:gmatch(pattern, start) do found[#found + 1] = first .. "/" .. tostring(second) end
  return table.concat(found, ",")
end

-- It pushes the pattern that is being replaced out of those that are kept.
local function busy_replacement(match)
  for count = 1, 20 do ("xyz"):find(math.random(9999) .. "?y") end
  return #tostring(match) % 2 == 0 and "<" .. match .. ">"
end

for round = 1, 2500 * chance.rounds do
  local pattern = chance.join(PIECES, 6)
  for _ = 1, 3 do
    local subject = chance.join(BYTES, 14)
    print(chance.outcome(string.find, subject, pattern, math.random(-3, 4)))
    print(chance.outcome(string.match, subject, pattern))
    print(chance.outcome(string.gsub, subject, pattern, round % 50 == 0 and busy_replacement or "<%1>"))
    print(chance.outcome(every_match, subject, pattern, math.random(3)))
  end
end

for count = 28, 36 do
  print(chance.outcome(string.match, ("a"):rep(40), ("(a)"):rep(count)))
  print(chance.outcome(string.match, ("a"):rep(40), ("()"):rep(count)))
  print(chance.outcome(string.find, ("a"):rep(300), ("a?"):rep(count * 7)))
end
for byte = 0, 255 do
  for class in ("acdglpsuwxz"):gmatch(".") do
    io.write(string.char(byte):find("%" .. class) and class or "")
  end
end
