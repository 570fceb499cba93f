// The truth about some work, on a clock that counts work: what a loop gains with it.
import { record } from "../../support/recorded-lua.js";

const PROFILED_MS = 3000;

async function load(open, source) {
  const { guest, now } = await open();
  guest.run(source, { name: "t" });
  const rounds = 1000;
  const startMs = now();
  guest.call("play", rounds);
  return { guest, msPerRound: (now() - startMs) / rounds };
}

/** Both sources define `play(rounds)`. `gained` is in percent of the heavy one's profile. */
export async function recordWhatIsGained(open, lightSource, heavySource) {
  const light = await load(open, lightSource);
  const { guest, msPerRound } = await load(open, heavySource);
  const play = () => guest.call("play", Math.round(PROFILED_MS / msPerRound));
  return {
    profile: record(guest, play, { intervalMs: 0.5 }),
    gained: 100 * (1 - light.msPerRound / msPerRound),
  };
}
