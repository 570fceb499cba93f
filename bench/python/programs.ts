// A Pyodide that has the programs of bench/programs/python.
import { readFileSync } from "node:fs";
import { loadPyodide, type PyodideInterface } from "pyodide";

export type Program = () => void;

export const NEEDS = "Needs Debian's python3-pygments, -pyparsing, -toml and -yaml.";

const DEBIAN_PACKAGES = "/usr/lib/python3/dist-packages";
const PROGRAMS_OF = `
[(name, value) for name, value in list(globals().items())
 if getattr(value, "__globals__", None) is globals() and not name.startswith("_")]`;

export async function loadWithLibraries(): Promise<PyodideInterface> {
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/debian", DEBIAN_PACKAGES);
  pyodide.runPython("import sys; sys.path.append('/debian'); sys.dont_write_bytecode = True");
  pyodide.runPython("import warnings; warnings.simplefilter('ignore', SyntaxWarning)");
  return pyodide;
}

/** Those whose names match `only`. */
export function programsOf(
  pyodide: PyodideInterface,
  group: string,
  only: string,
): [string, Program][] {
  const source = readFileSync(new URL(`../programs/python/${group}.py`, import.meta.url), "utf8");
  const globals = pyodide.toPy({}) as typeof pyodide.globals;
  const found = pyodide.runPython(source + PROGRAMS_OF, { globals, filename: `${group}.py` }) as {
    toJs(): [string, Program][];
  };
  return found.toJs().filter(([name]) => new RegExp(only).test(name));
}
