-- Short-lived trees and strings beside a long-lived heap, to keep the collector busy.
local function grow(depth)
  if depth == 0 then
    return {}
  end
  return { left = grow(depth - 1), right = grow(depth - 1) }
end

local function count_nodes(tree)
  if not tree.left then
    return 1
  end
  return 1 + count_nodes(tree.left) + count_nodes(tree.right)
end

local long_lived = grow(14)
local recent = {}
local sum = 0
for round = 1, 15000 do
  local entry = { label = "tree " .. round, tree = grow(6) }
  recent[round % 64 + 1] = entry
  sum = sum + count_nodes(entry.tree) + #entry.label
end
print("garbage", sum + count_nodes(long_lived) + #recent)
