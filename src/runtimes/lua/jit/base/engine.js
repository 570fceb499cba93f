/* global addToLibrary, addFunction, HEAPU8, HEAPU32, Module, removeFunction */
/* global wasmMemory, wasmTable, splImports: writable */

addToLibrary({
  $splImports: undefined,

  spl_engine_install__deps: ["$splImports", "$addFunction", "$removeFunction", "$wasmTable"],
  spl_engine_install: (bytes, size, imports, importCount, exports) => {
    const pointers = [];
    try {
      if (!splImports) {
        const indexes = HEAPU32.subarray(imports / 4, imports / 4 + importCount);
        const helpers = Array.from(indexes, (index) => wasmTable.get(index));
        splImports = { ...helpers, ["memory"]: wasmMemory };
      }
      const source = HEAPU8.subarray(bytes, bytes + size);
      const module = Module["codeListener"]?.["compile"](source) ?? new WebAssembly.Module(source);
      const instance = new WebAssembly.Instance(module, { ["lua"]: splImports });
      for (const compiled of Object.values(instance.exports)) {
        pointers.push(addFunction(compiled));
      }
      HEAPU32.set(pointers, exports / 4);
      return true;
    } catch {
      pointers.forEach(removeFunction);
      return false;
    }
  },

  spl_engine_reported: () => Module["codeListener"]?.["onReported"](),

  spl_engine_remove__deps: ["$removeFunction"],
  spl_engine_remove: (pointer) => removeFunction(pointer),
});
