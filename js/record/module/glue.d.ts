/** Emscripten's glue code in dist/wasm, which the build makes. */
declare module "*.mjs" {
  const factory: import("./emscripten.js").ModuleFactory;
  export default factory;
}
