// Vite 7 must make one file of a Worker, and fails if a library imports anything lazily. Once the
// same module is also imported statically, it stays in that one file.
try {
  // webpack has `glob` too, but no stand-in.
  if (import.meta.webpack === undefined) {
    import.meta.glob("./node.js", { eager: true });
  }
} catch {
  // Not Vite.
}
