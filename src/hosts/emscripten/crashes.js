// A trap, or a JavaScript exception that crosses the module, skips the pops of every LMF record and
// pinned set on the C stack, and nothing in wasm can see that happen. So each way in which
// Emscripten's glue enters an app's module is watched, and tells the core as the exception leaves.
// Our own modules do without this, since js/record/module/lifeline.ts makes every call into them.

/* global addAtExit, addAtInit, addToLibrary, extraLibraryFuncs */
/* global ASYNCIFY, EMBIND, EXIT_RUNTIME, MAIN_MODULE */
/* global Module, samplepointWatch, samplepointWatching, wasmTable */
/* global callUserCallback: writable, getWasmTableEntry: writable */
/* global _sp_js_capture_labels, _sp_js_crashed, _sp_js_newest_record, _sp_js_release_labels */

addToLibrary({
  $samplepointWatching: { depth: 0, hasExited: false },

  $samplepointWatch__deps: ["$samplepointWatching"],
  $samplepointWatch:
    (call) =>
    (...args) => {
      if (samplepointWatching.hasExited) {
        return call(...args);
      }
      const record = _sp_js_newest_record();
      const labels = _sp_js_capture_labels();
      samplepointWatching.depth++;
      try {
        return call(...args);
      } catch (error) {
        try {
          if (!samplepointWatching.hasExited) {
            _sp_js_crashed(record, labels);
          }
        } catch {
          // There may be no stack left, and the program must get its own error.
        }
        throw error;
      } finally {
        samplepointWatching.depth--;
        if (labels && !samplepointWatching.hasExited) {
          _sp_js_release_labels(labels);
        }
      }
    },

  // These serve ccall and cwrap too.
  $samplepointWatchExports__deps: ["$samplepointWatch"],
  $samplepointWatchExports: () => {
    for (const name of Object.keys(Module)) {
      if (/^(_(?!sp_js_)|callMain$)/.test(name) && typeof Module[name] === "function") {
        let watched = samplepointWatch(Module[name]);
        // An export may be a stub that replaces itself at its first call.
        Object.defineProperty(Module, name, {
          get: () => watched,
          set: (value) => {
            watched = typeof value === "function" ? samplepointWatch(value) : value;
          },
        });
      }
    }
  },

  // The main loop and timers.
  $samplepointWatchCallbacks__deps: ["$samplepointWatch", "$callUserCallback"],
  $samplepointWatchCallbacks: () => {
    const original = callUserCallback;
    callUserCallback = (callback) => original(samplepointWatch(callback));
  },

  // Event handlers, and any other call through a function pointer.
  $samplepointWatchTable__deps: ["$samplepointWatch", "$wasmTable"],
  $samplepointWatchTable: () => {
    const original = getWasmTableEntry;
    // removeFunction must find the very function that addFunction put beyond these.
    const ownEntries = wasmTable.length;
    const watchers = new WeakMap();
    getWasmTableEntry = (index) => {
      const call = original(index);
      if (!call || index >= ownEntries) {
        return call;
      }
      if (!watchers.has(call)) {
        const watched = samplepointWatch(call);
        // With -fexceptions most calls inside the module come this way, and must stay quick.
        watchers.set(call, (...args) => (samplepointWatching.depth > 0 ? call : watched)(...args));
      }
      return watchers.get(call);
    };
  },
});

const watchers = ["samplepointWatchExports", "samplepointWatchCallbacks"];
// JSPI and dynamic linking take nothing but wasm functions from the table.
if (ASYNCIFY !== 2 && !MAIN_MODULE) {
  extraLibraryFuncs.push("$getWasmTableEntry"); // as a dependency it would draw a warning
  watchers.push("samplepointWatchTable");
}
for (const watcher of watchers) {
  extraLibraryFuncs.push(`$${watcher}`);
  addAtInit(`${watcher}();`);
}
if (EMBIND) {
  extraLibraryFuncs.push("$embind__requireFunction");
  addAtInit(`embind__requireFunction = ((original) => (...args) =>
    samplepointWatch(original(...args)))(embind__requireFunction);`);
}
if (EXIT_RUNTIME) {
  addAtExit("samplepointWatching.hasExited = true;");
}
