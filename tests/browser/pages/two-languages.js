import { createLua } from "/dist/lua/index.js";
import { createQuickJS } from "/dist/quickjs/index.js";

const lua = await createLua({ perf: true });
const quickjs = await createQuickJS({ perf: true });
for (const guest of [lua, quickjs]) {
  guest.setGlobal("now", () => performance.now());
}
lua.run("function spin() local t = now() + 30 while now() < t do end return 1 end", {
  name: "a.lua",
});
quickjs.run("function spin() { for (const t = now() + 30; now() < t; ); return [other(), 2] }", {
  name: "b.js",
});
quickjs.setGlobal("other", lua.getGlobal("spin"));

const sessions = [lua, quickjs].map(({ profiler }) => profiler.start());
const result = quickjs.call("spin");
const [luaTrace, quickjsTrace] = sessions.map((session) => [...session.stop()]);
const overflow = quickjs.run("try { (function f() { f() })() } catch (error) { error.message }");

export const outcome = { result, overflow, luaTrace, quickjsTrace };
if (typeof document === "undefined") {
  postMessage(outcome);
}
