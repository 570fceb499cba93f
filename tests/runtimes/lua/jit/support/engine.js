const { Module } = WebAssembly;
const { set } = WebAssembly.Table.prototype;

/**
 * Watches the modules that the jiterpreter hands to the engine, until the test ends. The runtime
 * itself is loaded with WebAssembly.compile, and so is not among them.
 * - `modules`: for each that was accepted, the names of its functions, as in "f (t.lua:1)"
 * - `refusals`: the errors of the others
 * - `slots`: the places in the function table that were ever given to generated code
 * - `filledSlots`: those that still hold some, and so keep its module alive
 */
export function watchEngine(t) {
  const engine = { modules: [], refusals: [], slots: new Set(), filledSlots: new Set() };

  // Not t.mock, which would keep every module alive in its list of calls.
  WebAssembly.Module = function (bytes) {
    try {
      const module = new Module(bytes);
      engine.modules.push(functionNames(Module.customSections(module, "name")[0]));
      return module;
    } catch (error) {
      engine.refusals.push(error);
      throw error;
    }
  };
  WebAssembly.Table.prototype.set = function (slot, value) {
    engine.slots.add(slot);
    engine.filledSlots[value ? "add" : "delete"](slot);
    set.call(this, slot, value);
  };
  t.after(() => {
    WebAssembly.Module = Module;
    WebAssembly.Table.prototype.set = set;
  });
  return engine;
}

/** The names of all functions that were compiled, with "(chunk:line)" left out. */
export function compiledNames({ modules }) {
  return modules.flat().map((name) => name.replace(/ \(.*/, ""));
}

function functionNames(section) {
  const bytes = new Uint8Array(section);
  let position = 0;

  function readNumber() {
    let number = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes[position++];
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) {
        return number;
      }
    }
  }
  function readSized() {
    const size = readNumber();
    position += size;
    return bytes.subarray(position - size, position);
  }

  readNumber(); // the id of the subsection that names the module
  readSized();
  readNumber(); // the id and the size of the one that names functions
  readNumber();
  return Array.from({ length: readNumber() }, () => {
    readNumber(); // the function's index
    return new TextDecoder().decode(readSized());
  });
}
