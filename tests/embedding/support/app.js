import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { attach } from "../../../dist/index.js";
import { profileOf } from "../../support/profile.js";
import { MARK_MS } from "../../support/recorded-lua.js";

/**
 * A new instance of tests/embedding/app. Its clock stands still except in Lua's `print`, so a
 * profile holds exactly the stacks that printed.
 */
export async function loadApp(folder) {
  const { default: createApp } = await import(pathToFileURL(join(folder, "app.mjs")));
  let now = 0;
  const module = await createApp({ samplepointClock: () => now, print: () => (now += MARK_MS) });

  const run = (source, { state = 0, name = "t.lua" } = {}) =>
    module.ccall("app_run", "string", ["number", "string", "string"], [state, `@${name}`, source]);

  function record(work, options) {
    const session = attach(module).start(options);
    const result = work();
    return { result, profile: profileOf(session.stop()) };
  }

  const wait = (ms) => (now += ms);

  return { module, run, wait, record, profileScript: (source) => record(() => run(source)) };
}
