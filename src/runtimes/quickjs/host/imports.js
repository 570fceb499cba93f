/* global addToLibrary, Module, _spq_descend */

addToLibrary({
  spq_js_sleep: (milliseconds) => Module["sleep"](milliseconds),
  spq_js_try_descending: (atMost) => {
    try {
      _spq_descend(atMost);
    } catch {
      // The overflow is the measurement.
    }
  },
  spq_js_call: (handle, first) => Module["quickjsHost"].call(handle, first),
  spq_js_operate: (trap, handle, first) => Module["quickjsHost"].operate(trap, handle, first),
  spq_js_retain: (handle) => Module["quickjsHost"].retain(handle),
  spq_js_release: (handle) => Module["quickjsHost"].release(handle),
});
