/** What src/runtimes/lua/jit/pgo/instrumented.c exports, in the training build. */
export interface InstrumentingModule {
  _spl_pgo_instrument?(ways: number, mostBytes: number): number;
}

export interface InstrumentingOptions {
  readonly counts?: boolean;
  readonly branches?: boolean;
  readonly mostBytes?: number;
}

/** As in src/runtimes/lua/hooks/instrumenting.h. */
const INSTRUMENT_COUNTS = 1;
const INSTRUMENT_BRANCHES = 2;

const MOST_BYTES = 1 << 30;

/** Must come before any Lua is loaded. Returns the address of the instrumented functions' list. */
export function startInstrumenting(
  module: InstrumentingModule,
  options: InstrumentingOptions,
): number {
  if (module._spl_pgo_instrument === undefined) {
    throw new Error("branchRecords needs the perf build: use createLua({ perf: true })");
  }
  const ways =
    (options.counts ? INSTRUMENT_COUNTS : 0) | (options.branches ? INSTRUMENT_BRANCHES : 0);
  return module._spl_pgo_instrument(ways, options.mostBytes ?? MOST_BYTES);
}
