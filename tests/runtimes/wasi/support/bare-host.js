// node bare-host.js MODULE [ARGS...]
// node:wasi and nothing of ours, but for a clock that moves 10 µs at every look. Each read, write
// and sleep takes 100 ms of it, except for writes at an offset, which are the profiler's.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const LOOK_NS = 10_000n;
const WAIT_NS = 100_000_000n;

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: process.env, preopens: { ".": "." } });
let nowNs = 0n;

const slowly =
  (call) =>
  (...parameters) => {
    nowNs += WAIT_NS;
    return call(...parameters);
  };

const imports = {
  ...wasi.wasiImport,
  fd_read: slowly(wasi.wasiImport.fd_read),
  fd_write: slowly(wasi.wasiImport.fd_write),
  poll_oneoff: slowly(wasi.wasiImport.poll_oneoff),
  clock_time_get(_clock, _precision, result) {
    nowNs += LOOK_NS;
    new DataView(instance.exports.memory.buffer).setBigUint64(result, nowNs, true);
    return 0;
  },
};

const module = new WebAssembly.Module(readFileSync(args[0]));
const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: imports });
process.exitCode = wasi.start(instance);
