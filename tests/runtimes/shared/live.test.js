// Objects by reference. Each case gives its script in Lua and then in JavaScript.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import { createLua, live } from "../../../dist/lua/index.js";
import { createQuickJS, live as liveOfQuickJS } from "../../../dist/quickjs/index.js";
import { countAlive } from "../../support/collector.js";
import { bareStacks, createMarkingLua, record } from "../../support/recorded-lua.js";

class Player {
  #health = 10;
  position = { x: 1, y: 2 };
  items = [{ name: "sword" }];

  get health() {
    return this.#health;
  }

  set health(value) {
    this.#health = Math.max(0, value);
  }

  get level() {
    return 1;
  }

  move(dx) {
    this.position.x += dx;
    return this;
  }

  get(path) {
    return path.split(".").reduce((value, key) => value[key], this);
  }

  fail() {
    throw new RangeError("too far");
  }
}

const lua = await createLua();
const quickjs = await createQuickJS();

const LANGUAGES = {
  Lua: { guest: lua, run: (source) => lua.run(source) },
  QuickJS: {
    guest: quickjs,
    run: (_, source) => quickjs.run(`(() => { "use strict"; ${source} })()`),
  },
};

test("live is one function for both languages, and names what it cannot take", () => {
  assert.equal(live, liveOfQuickJS);
  assert.throws(() => live(null), /needs an object or a function, not null/);
  assert.throws(() => live("text"), /not string/);
  assert.throws(() => live(globalThis), /global object/);
});

for (const [language, { guest, run }] of Object.entries(LANGUAGES)) {
  const give = (object) => {
    guest.setGlobal("it", live(object));
    return object;
  };

  describe(`a live object in ${language}`, () => {
    test("shows the fields as they are now, and takes writes at any depth", () => {
      const player = give(new Player());
      player.position.x = 7;
      assert.equal(run("return it.position.x", "return it.position.x"), 7);
      run("it.position.y = 5; it.tag = {1}", "it.position.y = 5; it.tag = [1]");
      assert.deepEqual([player.position.y, player.tag], [5, [1]]);
    });

    test("has its getters, setters and methods, whose results are live", () => {
      const player = give(new Player());
      run("it.health = it.health - 99", "it.health -= 99");
      run("it:move(1).move(2).position.y = 0", "it.move(1).move(2).position.y = 0");
      assert.deepEqual([player.health, player.position], [0, { x: 4, y: 0 }]);
    });

    test("follows a method that is replaced", () => {
      const object = give({ answer: () => 1 });
      assert.equal(run("return it.answer()", "return it.answer()"), 1);
      object.answer = () => 2;
      assert.equal(run("return it.answer()", "return it.answer()"), 2);
    });

    test("equals itself, and comes back as the original, also inside a copy", () => {
      const player = give(new Player());
      guest.setGlobal("world", { player: live(player) });
      assert.equal(run("return world.player == it", "return world.player === it"), true);
      assert.equal(run("return it.items", "return it.items"), player.items);
      assert.equal(run("return {it}", "return [it]")[0], player);
    });

    test("does not make the same object live where it was not asked for", () => {
      guest.setGlobal("opaque", give(new Player()));
      assert.ok(!run("return pcall(function() return opaque.health end)", "return opaque.health"));
    });

    test("passes on a method's exception, and refuses a write that cannot be made", () => {
      give(new Player());
      assert.throws(() => run("it:fail()", "it.fail()"), /too far/);
      assert.throws(() => run("it.level = 2", "it.level = 2"), /'level' .* cannot be set/);
    });

    test("gives live arguments to the callbacks that it is handed", () => {
      const scores = give(new Map([["a", { points: 1 }]]));
      run(
        "it:forEach(function(score) score.points = 2 end)",
        "it.forEach((score) => { score.points = 2 })",
      );
      assert.equal(scores.get("a").points, 2);
    });

    test("gives live arguments to a callback inside an argument or a field, and to no other", () => {
      const target = { hits: 0 };
      const world = give({ spawn: (spec) => spec.on.hit(target) });
      guest.setGlobal("copying", (spec) => spec.on.hit(target));
      const specs = [
        "{ on = { hit = function(target) target.hits = target.hits + 1 end } }",
        "{ on: { hit(target) { target.hits++ } } }",
      ];
      run(...specs.map((spec) => `it.spawn(${spec}); it.spec = ${spec}; copying(${spec})`));
      world.spawn(world.spec);
      assert.equal(target.hits, 2);
    });

    test("that is a class has its statics, and nothing that all functions have", () => {
      class Hero extends Player {
        static count = 0;

        static create() {
          this.count++;
          return new this();
        }
      }
      give(Hero);
      const health = "return it.create().health + it.count";
      assert.equal(run(health, health), 11);
      for (const key of ["prototype", "constructor", "call", "bind", "caller"]) {
        assert.equal(run(`return it.${key}`, `return it.${key}`), undefined, key);
      }
      assert.equal(run("return it", "return it"), Hero);
    });

    test("takes itself as a method's argument", () => {
      give({ is: (other) => other?.is !== undefined });
      assert.equal(run("return it.is(it) and it:is(it)", "return it.is(it)"), true);
      assert.equal(run("return it:is() or select(2, pcall(it.is, it))", "return it.is()"), false);
    });

    test("has the text that its toString gives", () => {
      give({ toString: () => "(1, 2)" });
      assert.equal(run("return tostring(it)", "return String(it)"), "(1, 2)");
      give(new Player());
      assert.match(run("return tostring(it)", "return String(it)"), /^JavaScript: 0x|^\[object /);
    });

    test("that is an iterator can be looped over", () => {
      const byId = give(new Map(Object.entries({ a: { hits: 0 }, b: { hits: 0 } })));
      run(
        "for position, each in pairs(it:values()) do each.hits = position end",
        "let position = 0; for (const each of it.values()) each.hits = ++position",
      );
      assert.deepEqual([...byId.values()], [{ hits: 1 }, { hits: 2 }]);
    });

    test("keeps a script's function as itself", () => {
      give({});
      assert.equal(
        run(
          "local f = function() end; it.f = f; return it.f == f",
          "const f = () => {}; it.f = f; return it.f === f",
        ),
        true,
      );
    });

    test("lists its own fields, and a Map its entries", () => {
      const keys = "local keys = ''; for key in pairs(it) do keys = keys .. key end; return keys";
      give(new Player());
      assert.equal(run(keys, "return Object.keys(it).join('')"), "positionitems");
      give(new Map(Object.entries({ a: 1, b: 2 })));
      assert.equal(run(keys, "return [...it].map(([key]) => key).join('')"), "ab");
    });

    test("that is a list works with the language's own library", () => {
      const list = give([3, 1, 2]);
      run(
        "table.insert(it, 9); table.remove(it, 1); table.sort(it, function(a, b) return a > b end)",
        "it.push(9); it.shift(); it.sort((a, b) => b - a)",
      );
      assert.deepEqual(list, [9, 2, 1]);
      assert.equal(run("return #it .. table.concat(it)", "return it.length + it.join('')"), "3921");
      const bytes = give(new Uint8Array(2));
      run("it[2] = #it", "it[1] = it.length");
      assert.deepEqual([...bytes], [0, 2]);
    });

    test("that is a list touches only the elements that are read", () => {
      const read = [];
      const entities = Array.from({ length: 1000 }, (_, id) => ({ id }));
      give(new Proxy(entities, { get: (target, key) => (read.push(key), target[key]) }));
      assert.equal(run("return it[500].id", "return it[499].id"), 499);
      assert.deepEqual(new Set(read.filter((key) => /^\d/.test(String(key)))), new Set(["499"]));
    });

    test("hides what leads to the host, by any road and from any realm", () => {
      const player = give(new Player());
      player.window = globalThis;
      player.frame = runInNewContext("globalThis");
      player.load = async () => {};
      for (const expression of [
        "it.constructor",
        "it.__proto__",
        "it.items.constructor",
        "it.window",
        "it.frame",
        "it.get('__proto__')",
        "it.get('constructor.prototype')",
        "it.get('constructor.constructor')",
        "it.get('load.constructor')",
      ]) {
        assert.equal(run(`return ${expression}`, `return ${expression}`), undefined, expression);
      }
      const isHosts = "it.__lookupGetter__ !== ({}).__lookupGetter__";
      assert.equal(run("return it.__lookupGetter__ ~= nil", `return ${isHosts}`), false);
      for (const statement of ["it.__proto__ = {}", "it.constructor = 1"]) {
        assert.throws(() => run(statement, statement), /cannot be set/);
      }
      assert.equal(Object.getPrototypeOf(player), Player.prototype);
    });

    test("is freed once the script has let go", async () => {
      guest.setGlobal("it", undefined);
      run("function use(it) it:move(1) end", "globalThis.use = (it) => { it.move(1) }");
      const references = Array.from({ length: 5000 }, () => {
        const player = new Player();
        guest.call("use", live(player));
        return new WeakRef(player);
      });
      assert.ok((await countAlive(references)) < 2500);
    });
  });
}

describe("Lua's nil", () => {
  function after(object, source) {
    lua.setGlobal("it", live(object));
    lua.run(source);
    return object;
  }

  test("removes a key of a dictionary, but not an instance's field or a setter", () => {
    assert.deepEqual(after({ a: 1, 7: 2, b: 3 }, "it.a, it[7], it.none = nil"), { b: 3 });
    assert.deepEqual(Object.keys(after(new Player(), "it.items = nil")), ["position", "items"]);
    const written = [];
    after(Object.defineProperty({}, "a", { set: written.push.bind(written) }), "it.a = nil");
    assert.deepEqual(written, [undefined]);
    assert.throws(() => after(Object.freeze({ a: 1 }), "it.a = nil"), /cannot be set/);
  });

  test("empties a list from either end", () => {
    assert.deepEqual(after([1, 2, 3], "for index = 1, #it do it[index] = nil end"), []);
    assert.deepEqual(after([1, 2, 3], "for index in pairs(it) do it[index] = nil end"), []);
    assert.deepEqual(after([1, null, 3], "it[3] = nil"), [1, null]);
  });
});

test("Lua's pairs skips a list's gaps without counting through them", () => {
  lua.setGlobal("it", live([1]));
  const source = `it[4000000000] = 2
    local keys = {}; for key in pairs(it) do keys[#keys + 1] = key end; return keys`;
  assert.deepEqual(lua.run(source), [1, 4e9]);
});

test("Lua reads the field that it names, when names take each other's memory", () => {
  lua.setGlobal("it", live(new Proxy({}, { get: (_, key) => key })));
  const source = `for index = 1, 3000 do
      local key = (index % 3 == 0 and "é" or "e") .. index
      if it[key] ~= key or it[key] ~= key then return key end
      if index % 10 == 0 then collectgarbage() end
    end`;
  assert.equal(lua.run(source), undefined);
});

test("Lua cannot mistake a field of a Map for an entry", () => {
  lua.setGlobal("it", live(new Map()));
  assert.throws(() => lua.run("it.sword = 1"), /through its methods/);
});

test("a live array is an array to a QuickJS script, which can await a live promise", async () => {
  const item = { count: 1 };
  quickjs.setGlobal("it", live({ list: [item, 2], load: async () => item }));
  assert.equal(quickjs.run("Array.isArray(it.list) && JSON.stringify(it.list)"), '[{"count":1},2]');
  await quickjs.run("it.load().then((item) => { item.count++ })");
  assert.equal(item.count, 2);
  assert.throws(() => quickjs.run("Object.setPrototypeOf(it, {})"), /TypeError/);
});

test("an object that inherits from a live one keeps its writes, and a live array prints as one", async () => {
  const lines = [];
  const printing = await createQuickJS({ print: (line) => lines.push(line) });
  const defaults = { speed: 1, sizes: [1, 2] };
  printing.setGlobal("it", live(defaults));
  printing.run("const mine = Object.create(it); mine.speed = 2; console.log(mine.speed, it.sizes)");
  printing.run("console.log(2, [1, 2])");
  assert.equal(defaults.speed, 1);
  assert.equal(lines[0], lines[1]);
});

test("a QuickJS script cannot add a trap of its own", () => {
  quickjs.setGlobal("it", live({}));
  const source = `Object.prototype.getPrototypeOf = function () { throw this };
    try { Object.getPrototypeOf(it) === Object.prototype } finally { delete Object.prototype.getPrototypeOf }`;
  assert.equal(quickjs.run(source), true);
});

test("a QuickJS script makes live instances of a live class, and of nothing else", () => {
  class Hero extends Player {
    constructor(name, friend) {
      super();
      Object.assign(this, { name, friend });
    }
  }
  const friend = new Player();
  quickjs.setGlobal("given", { Hero: live(Hero), friend: live(friend) });
  const hero = quickjs.run("new given.Hero('Ann', given.friend).move(2)");
  assert.ok(hero instanceof Hero && hero.friend === friend);
  assert.deepEqual([hero.name, hero.position.x], ["Ann", 3]);
  assert.throws(() => quickjs.run("new given.friend()"), /not a (constructor|function)/);
  assert.throws(() => quickjs.run("given.Hero()"), /not a function/);
});

test("QuickJS's console shows what a live Map or Set holds", async () => {
  const lines = [];
  const printing = await createQuickJS({ print: (line) => lines.push(line) });
  printing.setGlobal("it", live({ scores: new Map([["a", 1]]), seen: new Set([2]) }));
  printing.run("console.log(it); console.log(new Map([['a', 1]]), new Set([2]))");
  assert.deepEqual(lines, [
    "{ scores: Map(1) { 'a' => 1 }, seen: Set(1) { 2 } }",
    "Map(1) { 'a' => 1 } Set(1) { 2 }",
  ]);
});

test("profiles name a live method after its owner, and show a slow getter", async () => {
  const marking = await createMarkingLua();
  const mark = marking.getGlobal("mark");
  const world = {
    step: () => mark(),
    get slow() {
      return mark();
    },
    entities: [
      new (class Enemy {
        think() {
          mark();
        }
      })(),
    ],
  };
  marking.setGlobal("world", live(world));
  const source = "world:step(); local _ = world.slow; world.entities[1]:think()";
  const leaves = bareStacks(record(marking, () => marking.run(source))).map((stack) =>
    stack.split(";").at(-1),
  );
  assert.deepEqual(leaves, ["world.step", "live.get", "Enemy.think"]);
});
