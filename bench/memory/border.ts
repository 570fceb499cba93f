// Passes a new function across the border in every frame, and fails unless memory stays flat. It
// never asks for a collection, so the peaks are those that an app would see.
import { setImmediate } from "node:timers/promises";
import type * as LuaApi from "samplepoint/lua";
import type * as QuickJSApi from "samplepoint/quickjs";
import { importBuilt } from "../cost/built.js";
import { mebibytes, printRow } from "./table.js";

const PARTS = 4;
/** A peak varies with when the collectors happen to run. A leak would double from part 2 to 4. */
const MAX_RATIO = 1.5;

type Guest = LuaApi.Lua | QuickJSApi.QuickJS;

const { createLua } = await importBuilt<typeof LuaApi>("lua/index.js");
const { createQuickJS } = await importBuilt<typeof QuickJSApi>("quickjs/index.js");

const LANGUAGES = [
  {
    name: "Lua",
    create: createLua,
    source: `
      function update(callback) return callback() end
      function frame()
        local pixels = ("x"):rep(1024):rep(1024)
        withCanvas(function() return #pixels end)
      end`,
  },
  {
    name: "QuickJS",
    create: createQuickJS,
    source: `
      function update(callback) { return callback() }
      function frame() {
        const pixels = new Uint8Array(1 << 20);
        withCanvas(() => pixels.length);
      }`,
  },
];

interface Direction {
  readonly name: string;
  readonly frames: number;
  runFrame(guest: Guest): void;
  /** The heap in which the functions would pile up. */
  measure(guest: Guest): number;
}

const DIRECTIONS: Direction[] = [
  {
    name: "16 kB in",
    frames: 200_000,
    runFrame(guest) {
      const state = new Array<number>(2048).fill(0.5);
      guest.call("update", () => state.length);
    },
    measure: () => process.memoryUsage().heapUsed,
  },
  {
    name: "1 MB out",
    frames: 12_000,
    runFrame: (guest) => guest.call("frame"),
    measure: (guest) => guest.memoryUsage(),
  },
];

async function peakOfOnePart(guest: Guest, direction: Direction): Promise<number> {
  let peak = 0;
  for (let frame = 0; frame < direction.frames / PARTS; frame++) {
    direction.runFrame(guest);
    peak = Math.max(peak, direction.measure(guest));
    await setImmediate();
  }
  return peak;
}

console.log("\nThe peak in MiB of each quarter of the frames:");
for (const { name, create, source } of LANGUAGES) {
  for (const direction of DIRECTIONS) {
    const guest = await create();
    guest.setGlobal("withCanvas", (draw: () => number) => draw());
    guest.run(source);

    const peaks: number[] = [];
    while (peaks.length < PARTS) {
      peaks.push(await peakOfOnePart(guest, direction));
    }
    guest.close();

    printRow(name, direction.name, ...peaks.map(mebibytes));
    if (Math.max(...peaks) > MAX_RATIO * Math.max(...peaks.slice(0, PARTS / 2))) {
      console.error("Memory is not flat.");
      process.exitCode = 1;
    }
  }
}
