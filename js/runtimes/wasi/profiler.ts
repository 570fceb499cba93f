/** The offsets in `spi_wasi_control`, in src/hosts/wasi/startup.c. */
const FINISH = 0;
const MUST_RECORD = 4;

interface ProfilerExports {
  readonly memory: WebAssembly.Memory;
  readonly spi_wasi_control: WebAssembly.Global;
  readonly __indirect_function_table: WebAssembly.Table;
}

export function hasWasiProfiler(module: WebAssembly.Module): boolean {
  return WebAssembly.Module.exports(module).some(({ name }) => name === "spi_wasi_control");
}

/** The recording that a WASI module makes by itself. */
export class WasiProfiler {
  readonly #exports: ProfilerExports;

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports as unknown as ProfilerExports;
  }

  /** Has the module exit with 2, before its own code runs, if it cannot record. */
  insistOnRecording(): void {
    this.#control().setUint32(MUST_RECORD, 1, true);
  }

  /**
   * Ends the trace, if a trap or Ctrl-C kept the module from doing so. Returns the number of
   * samples, or undefined after the module has said what went wrong. Throws if it is too broken.
   */
  finish(): number | undefined {
    const index = this.#control().getUint32(FINISH, true);
    const finish = this.#exports.__indirect_function_table.get(index) as () => number;
    const samples = finish();
    return samples < 0 ? undefined : samples;
  }

  #control(): DataView {
    const { memory, spi_wasi_control: address } = this.#exports;
    return new DataView(memory.buffer, (address.value as number) >>> 0);
  }
}
