// What native addresses add to a runtime's own frames: the inlinees and intrinsics of generated
// code, which have none, and whether a signal came in the middle of a call or a return.
import { getOrInsert, indexAtOrBelow } from "../../js/base/maps.js";
import { ByteCursor } from "../../js/trace/decode/byte-cursor.js";
import { JiterpreterEventId } from "../../js/trace/decode/jiterpreter-events.js";
import { CompilationLog, EventReader, JITERPRETER_PROVIDER } from "../../js/trace/index.js";
import type { NativeCode } from "./native.js";
import type { Naming } from "./rows.js";

/** V8's name for a function, after js/listeners/module-names.ts has put its module's in front. */
const GENERATED = /^JS:(lua-\d+) .*-(\d+)-\w+$/s;
const INTERPRETER = /^JS:spl_interpret-/;
/** The functions that do nothing but push and pop frames. */
const CALLING =
  /^JS:(luaD_(precall|poscall|pretailcall|call\w*)|luaV_execute|spl_dispatch\w*|spl_call_metamethod|spl_move_results|spl_(helper|call_out)_(\w*call\w*|return))-/;

interface Stretch {
  readonly wasmOffset: number;
  readonly row: string;
}

/** The first stretch is the compiled function's own. */
type Stretches = readonly [Stretch, ...Stretch[]];

function lastUpTo<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => number,
  most: number,
): Item | undefined {
  return items[indexAtOrBelow(items, most, keyOf)];
}

/** From a trace's debug info, by module and function index. */
function stretchesIn(trace: Uint8Array, naming: Naming): Map<string, Stretches> {
  const log = new CompilationLog({ keepsSites: true });
  const intrinsics = new Map<number, Stretch[]>();
  new EventReader((event) => {
    log.add(event);
    const { provider, id } = event.type;
    if (provider === JITERPRETER_PROVIDER && id === JiterpreterEventId.intrinsicSite) {
      const cursor = new ByteCursor(event.payload, "an IntrinsicSite event");
      const [codeId, wasmOffset, functionName] = [cursor.u32(), cursor.u32(), cursor.wideString()];
      const row = naming.ofFrame({ functionName, chunk: null, definedLine: 0 });
      getOrInsert(intrinsics, codeId, () => []).push({ wasmOffset, row });
    }
  }).push(trace);

  const all = new Map<string, Stretches>();
  for (const code of log.compiled.values()) {
    const rowOf = (node: number): string => {
      const { name, chunk, definedLine } = log.inlineesOf(code.codeId).get(node) ?? code;
      return naming.ofFrame({ functionName: name, chunk, definedLine });
    };
    const stretches = log
      .sitesOf(code.codeId)
      .map(({ wasmOffset, node }) => ({ wasmOffset, row: rowOf(node) }))
      .concat(intrinsics.get(code.codeId) ?? [])
      .sort((left, right) => left.wasmOffset - right.wasmOffset);
    const key = `${code.moduleName} ${String(code.functionIndex)}`;
    all.set(key, [{ wasmOffset: 0, row: rowOf(0) }, ...stretches]);
  }
  return all;
}

export class NativeStacks {
  readonly #code: readonly NativeCode[];
  readonly #stretches: Map<string, Stretches>;

  constructor(code: readonly NativeCode[], trace: Uint8Array, naming: Naming) {
    this.#code = code.toSorted((left, right) => left.start - right.start);
    this.#stretches = stretchesIn(trace, naming);
  }

  isCalling([address = 0]: readonly number[]): boolean {
    return CALLING.test(this.#codeAt(address)?.name ?? "");
  }

  /** What is running, given the row of the runtime's current frame. */
  innermostRow(addresses: readonly number[], current: string): string {
    for (const address of addresses) {
      const code = this.#codeAt(address);
      if (code === undefined) {
        continue;
      }
      const generated = GENERATED.exec(code.name);
      if (generated !== null) {
        const stretches = this.#stretches.get(generated.slice(1).join(" "));
        // Otherwise a helper has pushed a frame, which is the better witness.
        return stretches?.[0].row === current ? this.#rowAt(address, code, stretches) : current;
      }
      if (INTERPRETER.test(code.name)) {
        break;
      }
    }
    return current;
  }

  #codeAt(address: number): NativeCode | undefined {
    const code = lastUpTo(this.#code, ({ start }) => start, address);
    return code !== undefined && address < code.start + code.size ? code : undefined;
  }

  /** An address is that of the instruction after the one that took the time. */
  #rowAt(address: number, code: NativeCode, stretches: Stretches): string {
    const offset = address - 1 - code.start;
    const position = lastUpTo(code.positions, ({ nativeOffset }) => nativeOffset, offset);
    const stretch = lastUpTo(stretches, ({ wasmOffset }) => wasmOffset, position?.wasmOffset ?? 0);
    return (stretch ?? stretches[0]).row;
  }
}
