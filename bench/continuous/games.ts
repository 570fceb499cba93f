// The games whose traces are measured. Each has a global `frame(seconds)`.
import { readFileSync } from "node:fs";
import type * as LuaApi from "samplepoint/lua";
import type * as QuickJSApi from "samplepoint/quickjs";
import { importBuilt } from "../cost/built.js";

const { createLua } = await importBuilt<typeof LuaApi>("lua/index.js");
const { createQuickJS } = await importBuilt<typeof QuickJSApi>("quickjs/index.js");

export type Game = LuaApi.Lua | QuickJSApi.QuickJS;

const DEMO_MODULES = "flock hawk render steering trail search.grid search.naive".split(" ");
const NOUNS =
  "player enemy bullet camera particle tile door pickup trigger sound menu score path weather quest";
const VERBS = "update think move collide animate draw spawn damage steer cull".split(" ");

/** It sets two labels and a counter in every frame. */
export async function loadDemo(): Promise<Game> {
  const sourceOf = (name: string): string => {
    const path = `../../examples/demo/lua/${name.replaceAll(".", "/")}.lua`;
    return readFileSync(new URL(path, import.meta.url), "utf8");
  };
  const lua = await createLua({
    perf: true,
    modules: Object.fromEntries(DEMO_MODULES.map((name) => [name, sourceOf(name)])),
  });
  const draw = (): void => undefined;
  lua.setGlobal("canvas", { width: 960, height: 540, fade: draw, drawBird: draw, drawDot: draw });
  lua.run(sourceOf("main"), { name: "main.lua" });
  lua.call("set_search", "grid");
  lua.call("set_population", 200);
  return lua;
}

interface Language {
  readonly create: () => Promise<Game>;
  readonly step: (name: string, rounds: number, calls: string) => string;
  readonly system: (noun: string, entities: number) => string;
  readonly frame: (calls: string) => string;
}

const LANGUAGES: Record<"lua" | "js", Language> = {
  lua: {
    create: () => createLua({ perf: true }),
    step: (name, rounds, calls) => `local function ${name}(e)
      for i = 1, ${rounds} do
        e.x = (e.x + e.vx * 1.5) % 640
        if e.x > 300 then e.vx = -e.vx end
        e.y = math.sin(e.x + i)
      end
      ${calls}
    end`,
    system: (noun, entities) => `local all = {}
    for i = 1, ${entities} do all[i] = { x = i + 0.5, y = 0.5, vx = 1.5 } end
    function tick_${noun}() for _, e in ipairs(all) do update_${noun}(e) end end`,
    frame: (calls) => `function frame()\n${calls}\nend`,
  },
  js: {
    create: () => createQuickJS({ perf: true }),
    step: (name, rounds, calls) => `function ${name}(e) {
      for (let i = 1; i <= ${rounds}; i++) {
        e.x = (e.x + e.vx * 1.5) % 640
        if (e.x > 300) e.vx = -e.vx
        e.y = Math.sin(e.x + i)
      }
      ${calls}
    }`,
    system: (noun, entities) => `const ${noun}s = []
    for (let i = 0; i < ${entities}; i++) ${noun}s.push({ x: i + 0.5, y: 0.5, vx: 1.5 })
    function tick_${noun}() { for (const e of ${noun}s) update_${noun}(e) }`,
    frame: (calls) => `function frame() {\n${calls}\n}`,
  },
};

/**
 * A file for each kind of entity, with a tree of ten functions. All of them run in every frame, and
 * the nth kind has 1/n as many entities as the first.
 */
export async function loadGenerated(extension: "lua" | "js", functions: number): Promise<Game> {
  const language = LANGUAGES[extension];
  const game = await language.create();
  const nouns = NOUNS.split(" ").slice(0, functions / VERBS.length);
  nouns.forEach((noun, kind) => {
    const steps = VERBS.map((verb, index) => {
      const callees = VERBS.slice(2 * index + 1, 2 * index + 3);
      const calls = callees.map((callee) => `${callee}_${noun}(e)`).join("\n");
      const rounds = Math.ceil(12 / (1 + ((kind + 3 * index) % VERBS.length)));
      return language.step(`${verb}_${noun}`, rounds, calls);
    });
    const system = language.system(noun, Math.ceil(15 / (kind + 1)));
    game.run([...steps.reverse(), system].join("\n"), { name: `scripts/${noun}.${extension}` });
  });
  const ticks = nouns.map((noun) => `tick_${noun}()`).join("\n");
  game.run(language.frame(ticks), { name: `main.${extension}` });
  return game;
}
