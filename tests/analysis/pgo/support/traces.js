import { join, u32, u64, wstr } from "../../../trace/support/encoding.js";
import { TraceBuilder } from "../../../trace/support/trace-builder.js";

const [COMPILED, SITES, INLINED, GRAPH, WATCHED, BURST] = [1, 3, 4, 6, 7, 8].map((id) => ({
  provider: "Samplepoint-Jiterpreter",
  id,
}));
const MODULE_LOAD = { provider: "Microsoft-Windows-DotNETRuntime", id: 152 };

/** Enters a `for` loop on line 2, calls from line 3, and returns on line 5. */
export const SUM = {
  name: "sum",
  definedLine: 1,
  schema: "00000000000000a1",
  blocks: ["2,3,1,1", "4,2,1,2", "1,0,0,4"],
  lines: [2, 2, 3, 3, 3, 2, 5],
};

/** Tests on line 11, and returns on line 12 or, after a jump, on line 14. */
export const CLAMP = {
  name: "clamp",
  definedLine: 10,
  schema: "00000000000000b2",
  blocks: ["2,3,1,1", "2,0,0,2", "2,0,0,4"],
  lines: [11, 11, 12, 12, 14, 14],
};

function identity(id, { name, definedLine, lines }) {
  return [u32(id), wstr(name), wstr("game.lua"), u32(definedLine), u32(lines.length)];
}

/** A trace that also has the jiterpreter's events. */
export class JitTrace extends TraceBuilder {
  constructor(runtime = "lua") {
    super();
    this.status().event(MODULE_LOAD, join(u64(1), u64(1), u32(0), u32(0), wstr(runtime)));
  }

  /** In two events, as a long function's is. */
  graph({ schema, blocks: [first, ...rest] }) {
    this.event(GRAPH, join(wstr(schema), u32(0), wstr(first)));
    return this.event(GRAPH, join(wstr(schema), u32(1), wstr(rest.join(" "))));
  }

  watch(id, shape) {
    return this.graph(shape).event(WATCHED, join(identity(id, shape), wstr(shape.schema)));
  }

  /** A shape without a schema makes version 1 of the event. */
  compile(codeId, shape) {
    const place = [wstr("calls"), ...[1, 19, 200, 900].map(u32)];
    if (shape.schema === undefined) {
      return this.event(COMPILED, join(identity(codeId, shape), place));
    }
    this.graph(shape).event(COMPILED, join(identity(codeId, shape), place, wstr(shape.schema)));
    return this.#sites(codeId, 0, shape);
  }

  inline(codeId, shape, { node = 1, parent = 0, offset = 4, line = 3 } = {}) {
    const call = [node, parent, offset, line, 0].map(u32);
    this.graph(shape).event(INLINED, join(identity(codeId, shape), call, wstr(shape.schema)));
    return this.#sites(codeId, node, shape);
  }

  burst(branches, records) {
    return this.event(BURST, join(u64(branches), wstr(records)));
  }

  /** Announces a function in one tier, and returns a map from its lines to their addresses. */
  frame({ name, definedLine }, tier) {
    return this.script(name, "game.lua", definedLine, tier);
  }

  #sites(codeId, node, { lines }) {
    const base = 10_000 * node;
    const triples = lines.map((line, index) =>
      index === 0 ? `9,${base},${line}` : `9,1,${line - lines[index - 1]}`,
    );
    return this.event(SITES, join(u32(codeId), u32(node), u32(base), wstr(triples.join(" "))));
  }
}
