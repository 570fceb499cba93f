// A trap, or a JavaScript exception that crosses the module, skips the pops of every LMF record and
// pinned set on the C stack, and nothing in wasm can see that happen. So each way in which
// Emscripten's glue enters an app's module is guarded, and tells the core as the exception leaves.
// Our own modules do without this, since js/record/module/lifeline.ts makes every call into them.

/* global addAtExit, addAtInit, addToLibrary, extraLibraryFuncs */
/* global ASYNCIFY, EMBIND, EXIT_RUNTIME, MAIN_MODULE */
/* global Module, samplepointGuard, samplepointGuarding, wasmTable */
/* global callUserCallback: writable, getWasmTableEntry: writable */
/* global _sp_js_capture_labels, _sp_js_crashed, _sp_js_newest_record, _sp_js_release_labels */

addToLibrary({
  $samplepointGuarding: { depth: 0, hasExited: false },

  $samplepointGuard__deps: ["$samplepointGuarding"],
  $samplepointGuard:
    (call) =>
    (...args) => {
      if (samplepointGuarding.hasExited) {
        return call(...args);
      }
      const record = _sp_js_newest_record();
      const labels = _sp_js_capture_labels();
      samplepointGuarding.depth++;
      try {
        return call(...args);
      } catch (error) {
        try {
          if (!samplepointGuarding.hasExited) {
            _sp_js_crashed(record, labels);
          }
        } catch {
          // There may be no stack left, and the program must get its own error.
        }
        throw error;
      } finally {
        samplepointGuarding.depth--;
        if (labels && !samplepointGuarding.hasExited) {
          _sp_js_release_labels(labels);
        }
      }
    },

  // These serve ccall and cwrap too.
  $samplepointGuardExports__deps: ["$samplepointGuard"],
  $samplepointGuardExports: () => {
    for (const name of Object.keys(Module)) {
      if (/^(_(?!sp_js_)|callMain$)/.test(name) && typeof Module[name] === "function") {
        let guarded = samplepointGuard(Module[name]);
        // An export may be a stub that replaces itself at its first call.
        Object.defineProperty(Module, name, {
          get: () => guarded,
          set: (value) => {
            guarded = typeof value === "function" ? samplepointGuard(value) : value;
          },
        });
      }
    }
  },

  // The main loop and timers.
  $samplepointGuardCallbacks__deps: ["$samplepointGuard", "$callUserCallback"],
  $samplepointGuardCallbacks: () => {
    const original = callUserCallback;
    callUserCallback = (callback) => original(samplepointGuard(callback));
  },

  // Event handlers, and any other call through a function pointer.
  $samplepointGuardTable__deps: ["$samplepointGuard", "$wasmTable"],
  $samplepointGuardTable: () => {
    const original = getWasmTableEntry;
    // removeFunction must find the very function that addFunction put beyond these.
    const ownEntries = wasmTable.length;
    const guards = new WeakMap();
    getWasmTableEntry = (index) => {
      const call = original(index);
      if (!call || index >= ownEntries) {
        return call;
      }
      if (!guards.has(call)) {
        const guarded = samplepointGuard(call);
        // With -fexceptions most calls inside the module come this way, and must stay quick.
        guards.set(call, (...args) => (samplepointGuarding.depth > 0 ? call : guarded)(...args));
      }
      return guards.get(call);
    };
  },
});

const guards = ["samplepointGuardExports", "samplepointGuardCallbacks"];
// JSPI and dynamic linking take nothing but wasm functions from the table.
if (ASYNCIFY !== 2 && !MAIN_MODULE) {
  extraLibraryFuncs.push("$getWasmTableEntry"); // as a dependency it would draw a warning
  guards.push("samplepointGuardTable");
}
for (const guard of guards) {
  extraLibraryFuncs.push(`$${guard}`);
  addAtInit(`${guard}();`);
}
if (EMBIND) {
  extraLibraryFuncs.push("$embind__requireFunction");
  addAtInit(`embind__requireFunction = ((original) => (...args) =>
    samplepointGuard(original(...args)))(embind__requireFunction);`);
}
if (EXIT_RUNTIME) {
  addAtExit("samplepointGuarding.hasExited = true;");
}
