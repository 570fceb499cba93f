// Runs phases of work in turn, and measures the truth about them with performance.now.
/* global work */

const CALIBRATION_RUNS = 3;
const WARM_UP_MS = 50;

const phases = [];

const { now } = performance;

/** Gives a promise only if it must, since promises would be much of a very short round. */
function msOf({ run, prepare, isAsync }) {
  prepare?.();
  // Between two readings of the clock lies the time of one, which is no part of the phase.
  const before = now();
  const start = 2 * now() - before;
  const result = run();
  const ms = isAsync ? result.then(() => now() - start) : now() - start;
  return ms < 0 ? 0 : ms;
}

async function sizeLasting(kind, ms) {
  for (let size = 1; ; size *= 2) {
    const phase = work[kind](size);
    let best = Infinity;
    for (let run = 0; run < CALIBRATION_RUNS; run++) {
      best = Math.min(best, await msOf(phase));
    }
    if (best >= ms / 2) {
      return Math.max(1, Math.floor((size * ms) / best));
    }
  }
}

globalThis.plan_phases = async (plans) => {
  for (const { kind, ms } of plans) {
    const deadline = now() + WARM_UP_MS;
    let size;
    do {
      size = await sizeLasting(kind, ms);
    } while (now() < deadline);
    phases.push({ ...work[kind](size), ms: 0 });
  }
};

/** With a period, each round waits for the next multiple of it, so rounds never drift. */
globalThis.run_rounds = async (seconds, periodSeconds) => {
  const start = now();
  do {
    for (let index = 0; index < phases.length; index++) {
      const phase = phases[index];
      phase.ms += phase.isAsync ? await msOf(phase) : msOf(phase);
    }
    if (periodSeconds !== undefined) {
      const period = periodSeconds * 1000;
      const due = start + (Math.floor((now() - start) / period) + 1) * period;
      while (now() < due) {
        // busy
      }
    }
  } while (now() - start < seconds * 1000);
};

globalThis.run_each_phase = () => globalThis.run_rounds(0);

/** Counted from 1, as in Lua. */
globalThis.true_ms = (number) => phases[number - 1].ms;
