-- Array and hash tables that grow, are walked and are emptied.
local function primes_up_to(limit)
  local is_composite, primes = {}, {}
  for number = 1, limit do
    is_composite[number] = false
  end
  for number = 2, limit do
    if not is_composite[number] then
      primes[#primes + 1] = number
      for multiple = number * number, limit, number do
        is_composite[multiple] = true
      end
    end
  end
  return primes
end

local function count_residues(numbers, modulus)
  local counts = {}
  for _, number in ipairs(numbers) do
    local residue = number * number % modulus
    counts[residue] = (counts[residue] or 0) + 1
  end
  return counts
end

local sum = 0
for round = 1, 70 do
  local counts = count_residues(primes_up_to(100000), 1000003 + round)
  for residue, count in pairs(counts) do
    sum = sum + residue * count
    counts[residue] = nil
  end
end
print("tables", sum)
