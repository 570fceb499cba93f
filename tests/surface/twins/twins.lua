local Cheap, Dear = { run = function(n) for _ = 1, n do end spend(2) end }, { run = function(n) for _ = 1, n do local _ = {} end spend(6) end }
function frame()
  Cheap.run(3000)
  Dear.run(3000)
end
