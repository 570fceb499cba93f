import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";

// With the collector stopped, the limit starts it, now and then for the table's new nodes. A name
// that then takes the freed name's address must not be mistaken for it, and so miss its barrier.
const WEAK_TABLE_GROWS = `
  collectgarbage("generational")
  collectgarbage("stop")
  math.randomseed(1)
  local WEAK, count = { __mode = "kv" }, 0
  local function new_name()
    count = count + 1
    return ("%040d"):format(count)
  end
  local function address_of(name) return tonumber(("%p"):format(name)) end

  local function add_garbage(weak)
    local name = new_name()
    weak[name] = {}
    return address_of(name)
  end

  local function grow(weak) weak.second = true end

  local function add_name_at(weak, address)
    for _ = 1, 1000 do
      local name = new_name()
      if address_of(name) == address then
        weak[name] = count
        return
      end
    end
  end

  local function size_of(weak)
    local size = 0
    for _ in pairs(weak) do size = size + 1 end
    return size
  end

  local cleared, wrong = 0, 0
  for _ = 1, 1e6 do
    local weak = setmetatable({}, WEAK)
    local address = add_garbage(weak)
    local size = size_of(weak)
    grow(weak)
    if size_of(weak) == size and size == 1 then
      add_name_at(weak, address)
      collectgarbage("step")
      for _ = 1, 1000 do new_name() end
      for name, number in pairs(weak) do
        if name ~= "second" and tonumber(name) ~= number then wrong = wrong + 1 end
      end
      cleared = cleared + 1
      if cleared == 10 then break end
    end
    local _ = ("x"):rep(math.random(50, 200)) -- so that the limit is met in a different place
  end
  return cleared .. " cleared, " .. wrong .. " wrong"`;

test("a weak table that is cleared while it grows keeps no freed name", async () => {
  const lua = await createLua({ perf: false, limits: { memoryBytes: 256 << 10 } });
  assert.equal(lua.run(WEAK_TABLE_GROWS), "10 cleared, 0 wrong");
});

const LEAVES_FEW_OF_EACH_SIZE = `
  local kept, lowest, highest = {}, math.huge, 0
  for size = 48, 360, 8 do
    local all = {}
    for n = 1, (2 << 20) // (size + 50) do all[n] = ("x"):rep(size) end
    for n = 1, #all, 16000 // (size + 24) do
      kept[#kept + 1] = all[n]
      local address = tonumber(("%p"):format(all[n]))
      lowest, highest = math.min(lowest, address), math.max(highest, address)
    end
  end
  return highest - lowest`;

test("a few survivors of each size do not hold many times the limit of memory", async () => {
  const memoryBytes = 4 << 20;
  const lua = await createLua({ perf: false, limits: { memoryBytes } });
  const spread = Number(lua.run(LEAVES_FEW_OF_EACH_SIZE));
  assert.ok(
    spread > memoryBytes / 2 && spread < 5 * memoryBytes,
    `they lie across ${spread} bytes`,
  );
  const counted = Number(lua.run('collectgarbage() return collectgarbage("count") * 1024'));
  assert.equal(lua.memoryUsage(), counted);
});
