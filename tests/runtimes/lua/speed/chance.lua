-- The same numbers in every Lua 5.4. ROUNDS makes a program longer.
local chance = { rounds = tonumber(os.getenv("ROUNDS") or "1") }
math.randomseed(1, 2)

function chance.pick(list)
  return list[math.random(#list)]
end

function chance.join(list, most)
  local parts = {}
  for index = 1, math.random(0, most) do parts[index] = chance.pick(list) end
  return table.concat(parts)
end

--- What a call returns or raises, as one line of ASCII.
function chance.outcome(...)
  local results = table.pack(pcall(...))
  for index = 1, results.n do results[index] = tostring(results[index]) end
  return (table.concat(results, " "):gsub("[^ -~]", string.byte))
end

return chance
