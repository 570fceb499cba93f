// Capture in the field: a ring buffer that is left on, and a snapshot when a frame is slow.
import type { FrameRunner, Profiler, RingSession, SlowFrame } from "samplepoint";
import { elementById, showStatus } from "./elements.js";
import { showResult } from "./result.js";

const KEEP_SECONDS = 5;
const BUDGET_MS = 100;

/** Makes the watch's checkbox work, and returns what every frame is to be run through. */
export function connectFrameWatch(profiler: Profiler): FrameRunner {
  const checkbox = elementById("watch", HTMLInputElement);
  let ring: RingSession | undefined;
  let runFrame: FrameRunner = (work) => work();

  checkbox.addEventListener("change", () => {
    if (checkbox.checked) {
      ring = profiler.start({ keepSeconds: KEEP_SECONDS, allocations: true });
      runFrame = ring.watchFrames({ budgetMs: BUDGET_MS, cooldownSeconds: 1, onSlowFrame });
      showStatus(`Keeping the last ${KEEP_SECONDS} s, until a frame takes over ${BUDGET_MS} ms.`);
    } else {
      // From here on, its runner only runs frames.
      ring?.stop();
      showStatus("No longer watching.");
    }
  });
  checkbox.disabled = false;
  return (work) => runFrame(work);
}

function onSlowFrame({ trace, frameMs, frameNumber }: SlowFrame): void {
  const news = `Frame ${frameNumber} took ${frameMs.toFixed(0)} ms.`;
  showResult({ trace, fileName: "slow-frame.nettrace", news, frameNumber });
}
