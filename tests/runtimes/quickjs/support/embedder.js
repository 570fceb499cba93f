import { attach } from "../../../../dist/index.js";
import createModule from "../../../../dist/test-wasm/quickjs-work-clock.mjs";
import { readFileSync } from "node:fs";
import { profileOf } from "../../../support/profile.js";

const WASM = new URL("../../../../dist/test-wasm/quickjs-work-clock.wasm", import.meta.url);

/** Runs `source` as app.js in tests/wasm/quickjs_embedder.c, on the clock that counts work. */
export async function profileEmbedded(source, options) {
  const module = await createModule({
    instantiateWasm(imports, receive) {
      WebAssembly.instantiate(readFileSync(WASM), imports).then(({ instance }) =>
        receive(instance),
      );
      return {};
    },
    samplepointClock: () => module._emscripten_get_now(),
  });
  module._work_clock_set_pace(2);
  const bytes = new TextEncoder().encode(`${source}\0`);
  const pointer = module._malloc(bytes.length);
  module.HEAPU8.set(bytes, pointer);

  const session = attach(module).start(options);
  const succeeded = module._embedder_run(pointer) === 1;
  return { succeeded, ...profileOf(session.stop()) };
}
