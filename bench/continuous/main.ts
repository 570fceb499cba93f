// `npm run bench:continuous`: how many gzipped bytes a minute of a game sends, at a 10 ms interval.
// Its arguments choose among the games, and `--busy 90` sets their share of the time.
//
// A game runs at 60 frames a second, and the sessions record the same minute side by side. The wait
// for the next frame is skipped, and the clock is sped up until the game is as busy as was asked, so
// that the result depends little on the machine.
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { type Game, loadDemo, loadGenerated } from "./games.js";

const FRAME_MS = 1000 / 60;
const MINUTE_MS = 60_000;
/** Left for stopping, so that no further trace begins. */
const STOP_MS = 200;
const WARM_UP_FRAMES = 600;
/** The most that one frame speeds the clock up by. */
const SPEED_STEP = 1.02;
/** Of the real clock. A longer gap between two readings is another process's turn. */
const LONGEST_GAP_MS = 0.5;

const GAMES: Record<string, () => Promise<Game>> = {
  demo: loadDemo,
  "lua-40": () => loadGenerated("lua", 40),
  "lua-150": () => loadGenerated("lua", 150),
  "js-40": () => loadGenerated("js", 40),
  "js-150": () => loadGenerated("js", 150),
};
const SESSIONS = {
  "60 s": { everySeconds: 60 },
  "15 s": { everySeconds: 15 },
  "15 s, debugInfo": { everySeconds: 15, debugInfo: true },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { busy: { type: "string", default: "33" } },
});
const wantedMs = (FRAME_MS * Number(values.busy)) / 100;

const realNow = performance.now.bind(performance);
const clock = { nowMs: 1000, realMs: realNow(), speed: 1 };
performance.now = () => {
  const realMs = realNow();
  clock.nowMs += Math.min(realMs - clock.realMs, LONGEST_GAP_MS) * clock.speed;
  clock.realMs = realMs;
  return clock.nowMs;
};

/** Returns how long the game was busy. */
async function playFrame(game: Game): Promise<number> {
  const startMs = performance.now();
  game.call("frame", FRAME_MS / 1000);
  const busyMs = performance.now() - startMs;
  clock.nowMs += Math.max(FRAME_MS - busyMs, 0);
  clock.speed *= SPEED_STEP ** (1 - Math.min(busyMs / wantedMs, 10));
  await Promise.resolve(); // as between real frames
  return busyMs;
}

async function measure(game: Game): Promise<Record<string, number>> {
  clock.speed = 1;
  for (let frame = 0; frame < WARM_UP_FRAMES; frame++) {
    await playFrame(game);
  }
  const recordings = Object.entries(SESSIONS).map(([name, options]) => {
    const traces: Uint8Array[] = [];
    const onTrace = (bytes: Uint8Array): unknown => traces.push(bytes);
    return { name, traces, session: game.profiler.start({ ...options, intervalMs: 10, onTrace }) };
  });
  let busyMs = 0;
  for (const endMs = performance.now() + MINUTE_MS - STOP_MS; performance.now() < endMs;) {
    busyMs += await playFrame(game);
  }
  recordings.forEach(({ session }) => session.stop());

  const sizes = recordings.map(({ name, traces }): [string, number] => [
    name,
    traces.reduce((sum, trace) => sum + gzipSync(trace).length, 0),
  ]);
  return { "busy %": Math.round((100 * busyMs) / MINUTE_MS), ...Object.fromEntries(sizes) };
}

const rows: Record<string, unknown> = {};
for (const [name, load] of Object.entries(GAMES)) {
  if (positionals.length === 0 || positionals.includes(name)) {
    rows[name] = await measure(await load());
  }
}
console.table(rows);
