local function clamp(n)
  if n < 2 then return 2 elseif n > 8 then return 8 end
  return n
end
function play(rounds)
  local sum = 0
  for round = 1, rounds do sum = sum + clamp(round % 11) end
end
while true do play(1000) end
