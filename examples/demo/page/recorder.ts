import type { Profiler, Session } from "samplepoint";
import { elementById, showStatus } from "./elements.js";
import { showResult } from "./result.js";

/** Finer than the default, since the flock makes little garbage. */
const ALLOCATION_INTERVAL_BYTES = 4096;

/** Makes Record and Stop work. */
export function connectRecorder(profiler: Profiler): void {
  const record = elementById("record", HTMLButtonElement);
  const stop = elementById("stop", HTMLButtonElement);
  const allocations = elementById("allocations", HTMLInputElement);

  const showRecording = (isRecording: boolean): void => {
    record.disabled = allocations.disabled = isRecording;
    stop.disabled = !isRecording;
  };

  const finish = (session: Session): void => {
    const trace = session.stop();
    showRecording(false);
    showResult({ trace, fileName: "flock.nettrace", news: "Recorded." });
  };

  record.addEventListener("click", () => {
    const session = profiler.start({
      intervalMs: 1,
      allocationIntervalBytes: allocations.checked ? ALLOCATION_INTERVAL_BYTES : undefined,
    });
    stop.addEventListener("click", () => finish(session), { once: true });
    showRecording(true);
    elementById("download", HTMLButtonElement).disabled = true;
    showStatus("Recording…");
  });

  showRecording(false);
  showStatus("Record for a few seconds. Then switch to the grid, and record again.");
}
