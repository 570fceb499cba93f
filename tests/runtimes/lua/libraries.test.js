import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";

/** Every function that a script can get hold of, by the first path that leads to it. */
const LIST_FUNCTIONS = `
  local names, seen, queue = {}, {}, { { _G, "" }, { getmetatable(""), "''." } }
  for _, entry in ipairs(queue) do
    for key, value in pairs(entry[1] or {}) do
      if type(value) == "function" then
        names[#names + 1] = entry[2] .. key
      elseif type(value) == "table" and not seen[value] and value ~= _G then
        seen[value] = true
        queue[#queue + 1] = { value, entry[2] .. key .. "." }
      end
    end
  end
  return names`;

const BASE = `assert collectgarbage error getmetatable ipairs load next pairs pcall print rawequal
  rawget rawlen rawset require select setmetatable tonumber tostring type warn xpcall`.split(/\s+/);

async function functionsWith(options) {
  return (await createLua(options)).run(LIST_FUNCTIONS).sort();
}

const isHarmless = (name) => /^(coroutine|math|string|table|utf8|'')\./.test(name);

test('"safe" has the harmless libraries whole, and of the others only these', async () => {
  const [safe, all] = [await functionsWith({ libraries: "safe" }), await functionsWith({})];
  assert.deepEqual(safe.filter(isHarmless), all.filter(isHarmless));
  assert.deepEqual(
    safe.filter((name) => !isHarmless(name) && !BASE.includes(name)),
    [
      "debug.traceback",
      "os.clock",
      "os.date",
      "os.difftime",
      "os.time",
      "package.preload.samplepoint",
      "package.searchers.1",
    ],
  );
});

test('the default is "safe" with limits, and "all" without', async () => {
  const [safe, all] = [
    await functionsWith({ libraries: "safe" }),
    await functionsWith({ libraries: "all" }),
  ];
  assert.deepEqual(await functionsWith({}), all);
  assert.deepEqual(await functionsWith({ limits: { memoryBytes: 1 << 20 } }), safe);
  assert.deepEqual(await functionsWith({ limits: { timeMs: Infinity } }), safe);
  assert.deepEqual(await functionsWith({ limits: { timeMs: Infinity }, libraries: "all" }), all);
});

test("a list has the basic functions, and the libraries that it names", async () => {
  assert.deepEqual(await functionsWith({ libraries: [] }), BASE);
  assert.deepEqual(await functionsWith({ libraries: ["base"] }), BASE);
  const all = await functionsWith({});
  assert.deepEqual(
    await functionsWith({ libraries: ["io", "os"] }),
    all.filter((name) => BASE.includes(name) || /^(io\.|os\.|dofile|loadfile)/.test(name)),
  );
});

for (const libraries of ["safe", ["string"]]) {
  test(`with ${libraries}, require finds added modules and nothing else`, async () => {
    const lua = await createLua({ libraries, modules: { rules: "return 7" } });
    assert.equal(lua.run("require('samplepoint').mark('x'); return (require 'rules')"), 7);
    assert.throws(() => lua.run("require 'io'"), /no field package\.preload\['io'\]\nstack/);
  });

  test(`with ${libraries}, no bytecode is loaded`, async () => {
    const lua = await createLua({ libraries });
    const bytecode = lua.run("dumped = string.dump(function() end); return dumped");
    for (const call of [
      "dumped",
      "dumped, 'x', 'b'",
      "dumped, 'x', 'bt', {}",
      "dumped:gmatch('.')",
    ]) {
      assert.throws(() => lua.run(`assert(load(${call}))`), /attempt to load a binary chunk/);
    }
    assert.throws(() => lua.run(bytecode), /attempt to load a binary chunk/);
    assert.throws(() => lua.addModule("mod", bytecode), /attempt to load a binary chunk/);
    assert.equal(lua.run("return load('return 1')()"), 1);
  });
}

test("a wrong choice is an error that lists the right ones", async () => {
  await assert.rejects(createLua({ libraries: ["strings"] }), /"strings".*string, table/);
  await assert.rejects(createLua({ libraries: ["toString"] }), /"toString"/);
  await assert.rejects(createLua({ libraries: "string" }), /"safe", "all" or a list/);
});
