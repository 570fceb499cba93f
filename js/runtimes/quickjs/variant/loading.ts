import type { EmscriptenModuleLoaderOptions } from "quickjs-emscripten-core";
import {
  type Build,
  checkBuildName,
  findBuild,
  instantiate,
  type ShippedBuild,
} from "../../../record/module/emscripten.js";
import { messageOf } from "../../shared/errors.js";
import type { VariantModule } from "./exports.js";

type Instantiator = NonNullable<EmscriptenModuleLoaderOptions["instantiateWasm"]>;

function fromBytes(bytes: ArrayBuffer, name: string): Instantiator {
  return async (imports, receive) => {
    const compiled = await WebAssembly.compile(bytes);
    checkBuildName(compiled, name);
    const instance = await WebAssembly.instantiate(compiled, imports);
    receive(instance);
    return instance.exports;
  };
}

/** Emscripten would wait for ever for an `instantiator` that fails. */
function instantiateWith(
  instantiator: Instantiator,
  { factory }: Pick<Build, "factory">,
  settings: Record<string, unknown>,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const instantiateWasm: Instantiator = (imports, receive) => {
      Promise.resolve(instantiator(imports, receive)).catch(reject);
      return {};
    };
    factory({ ...settings, instantiateWasm }).then(resolve, reject);
  });
}

async function locate(
  name: string,
  shipped: ShippedBuild,
  options: EmscriptenModuleLoaderOptions,
): Promise<Build> {
  const build = await findBuild({ [name]: shipped }, name);
  const fileName = `${name}.wasm`;
  const folder = String(build.wasmUrl).replace(/[^/]*$/, "");
  const located = options.locateFile?.(fileName, folder);
  // The library answers with the bare name if it has only been told where a source map is.
  return located === undefined || located === fileName ? build : { ...build, wasmUrl: located };
}

/** `options` are what the library's `newVariant` has made of the app's. */
export async function loadModule(
  name: string,
  shipped: ShippedBuild,
  options: EmscriptenModuleLoaderOptions,
): Promise<VariantModule> {
  // Only an abort prints, and its error says as much.
  const settings = { ...options, output: () => undefined };
  const { wasmBinary } = options;
  const instantiator =
    options.instantiateWasm?.bind(options) ?? (wasmBinary && fromBytes(wasmBinary, name));
  try {
    return instantiator === undefined
      ? await instantiate(await locate(name, shipped, options), settings)
      : ((await instantiateWith(instantiator, shipped, settings)) as VariantModule);
  } catch (cause) {
    // An app that has moved over may still point at the library's own wasm.
    const needs = `this variant needs samplepoint/dist/wasm/${name}.wasm`;
    throw new Error(`${messageOf(cause)} (${needs})`, { cause });
  }
}
