// Vite 7 must make one file of a Worker, and fails if a library imports anything lazily. Once the
// same module is also imported statically, it stays in that one file. The library does not export
// this one, but as our peer it is installed beside us.
try {
  import.meta.glob(
    ["../../../../../quickjs-emscripten-core/dist/module-*.mjs", "!**/module-asyncify-*"],
    { eager: true, exhaustive: true },
  );
} catch {
  // Not Vite.
}
