import type { QuickJSFFI } from "quickjs-emscripten-core";
import type { Cells } from "./cells.js";
import type { Export, VariantModule } from "./exports.js";
import type { Guard } from "./guard.js";
import type { Texts } from "./texts.js";

/** The library's functions, without the brands that its types give to their results. */
type Overrides = {
  [Name in keyof QuickJSFFI]?: QuickJSFFI[Name] extends (...args: infer Args) => unknown
    ? (...args: Args) => number
    : never;
};

/** Exports that may run a script or take long, and need nothing but a guard. */
const GUARDED = [
  "QTS_DefineProp",
  "QTS_Dump",
  "QTS_FreeContext",
  "QTS_FreeRuntime",
  "QTS_GetFloat64",
  "QTS_GetProp",
  "QTS_GetPropNumber",
  "QTS_GetString",
  "QTS_SetProp",
] as const;

/** They return null when the module's memory is full, which the library would take for an address. */
const OPENING = ["QTS_NewRuntime", "QTS_NewContext"] as const;

/** What the library asks in order to find its debug builds. */
const RELEASE_BUILD = {
  DEBUG: false,
  QTS_BuildIsDebug: () => 0,
  QTS_BuildIsAsyncify: () => 0,
  QTS_BuildIsSanitizeLeak: () => 0,
  QTS_RecoverableLeakCheck: () => 0,
  QTS_GetDebugLogEnabled: () => 0,
  QTS_SetDebugLogEnabled: () => undefined,
  QTS_TestStringArg: () => undefined,
} satisfies Partial<QuickJSFFI>;

function neverNull(open: Export): Export {
  return (...args) => {
    const address = open(...args);
    if (address === 0) {
      throw new RangeError("the WebAssembly memory has no room for another runtime or context");
    }
    return address;
  };
}

/** The exports that read or write a cell, which the library has in its mirror. */
function usingCells(module: VariantModule, guard: Guard, cells: Cells): Overrides {
  const call = guard.around(module._QTS_Call);
  const executeJobs = guard.around(module._QTS_ExecutePendingJob);
  const getLength = guard.around(module._QTS_GetLength);
  const getKeys = guard.around(module._QTS_GetOwnPropertyNames);
  return {
    QTS_Call(context, callee, self, count, handles) {
      cells.copyFromMirror(handles);
      return call(context, callee, self, count, handles);
    },
    QTS_ExecutePendingJob(runtime, most, jobContext) {
      const result = executeJobs(runtime, most, jobContext);
      cells.copyToMirror(jobContext);
      return result;
    },
    QTS_GetLength(context, length, object) {
      const status = getLength(context, length, object);
      cells.copyToMirror(length);
      return status;
    },
    QTS_GetOwnPropertyNames(context, keys, count, object, flags) {
      const error = getKeys(context, keys, count, object, flags);
      cells.copyToMirror(keys);
      cells.copyToMirror(count);
      return error;
    },
    QTS_NewPromiseCapability(context, settlers) {
      const promise = module._QTS_NewPromiseCapability(context, settlers);
      cells.copyToMirror(settlers);
      return promise;
    },
  };
}

function takingTexts(module: VariantModule, guard: Guard, texts: Texts): Overrides {
  const evaluate = guard.around(module._QTS_Eval);
  return {
    QTS_Eval: (context, source, size, name, detectsModule, flags) =>
      texts.lend(name, (text) => evaluate(context, source, size, text, detectsModule, flags)),
    QTS_NewFunction: (context, name, length, isConstructor, id) =>
      texts.lend(name, (text) => module._QTS_NewFunction(context, text, length, isConstructor, id)),
  };
}

/** The table of functions through which the library drives the module. */
export function ffiOf(module: VariantModule, guard: Guard, texts: Texts, cells: Cells): QuickJSFFI {
  const exported = (name: `QTS_${string}`): Export => module[`_${name}`] as Export;
  const names = Object.keys(module).filter((name) => name.startsWith("_QTS_"));
  const entries = [
    ...names.map((name) => [name.slice(1), module[name as `_QTS_${string}`]]),
    ...GUARDED.map((name) => [name, guard.around(exported(name))]),
    ...OPENING.map((name) => [name, neverNull(guard.around(exported(name)))]),
  ];
  return {
    ...Object.fromEntries(entries),
    ...usingCells(module, guard, cells),
    ...takingTexts(module, guard, texts),
    ...RELEASE_BUILD,
  } as QuickJSFFI;
}
