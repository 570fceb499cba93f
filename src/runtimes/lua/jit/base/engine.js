/* global addToLibrary, HEAPU8, HEAPU32, Module, wasmMemory, wasmTable */
/* global splFreePointers, splImports: writable */

addToLibrary({
  $splImports: undefined,

  // Emscripten's addFunction would first wrap every function of the table, for milliseconds.
  $splFreePointers: [],

  // A page may have such a memory and still no SharedArrayBuffer to compare with.
  spl_engine_has_shared_memory: () => HEAPU8.buffer[Symbol.toStringTag] === "SharedArrayBuffer",

  spl_engine_install__deps: ["$splImports", "$splFreePointers", "$wasmTable"],
  spl_engine_install: (bytes, size, imports, importCount, exports) => {
    try {
      if (!splImports) {
        const indexes = HEAPU32.subarray(imports / 4, imports / 4 + importCount);
        const helpers = Array.from(indexes, (index) => wasmTable.get(index));
        splImports = { ...helpers, ["memory"]: wasmMemory };
      }
      const source = HEAPU8.subarray(bytes, bytes + size);
      const module = Module["codeListener"]?.["compile"](source) ?? new WebAssembly.Module(source);
      const instance = new WebAssembly.Instance(module, { ["lua"]: splImports });
      const functions = Object.values(instance.exports);
      while (splFreePointers.length < functions.length) {
        splFreePointers.push(wasmTable.grow(1));
      }
      const pointers = splFreePointers.splice(-functions.length);
      pointers.forEach((pointer, index) => wasmTable.set(pointer, functions[index]));
      HEAPU32.set(pointers, exports / 4);
      return true;
    } catch {
      return false;
    }
  },

  spl_engine_reported: () => Module["codeListener"]?.["onReported"](),

  spl_engine_remove__deps: ["$splFreePointers", "$wasmTable"],
  spl_engine_remove: (pointer) => {
    wasmTable.set(pointer, null);
    splFreePointers.push(pointer);
  },
});
