import type { Profiler, Session } from "samplepoint/lua";
import { elementById, showStatus } from "./elements.js";
import { showTopFunctions } from "./top-functions.js";

const FILE_NAME = "flock.nettrace";

/** Makes Record, Stop and Download work. */
export function connectRecorder(profiler: Profiler): void {
  const record = elementById("record", HTMLButtonElement);
  const stop = elementById("stop", HTMLButtonElement);
  const download = elementById("download", HTMLButtonElement);
  const link = Object.assign(document.createElement("a"), { download: FILE_NAME });

  const finish = (session: Session): void => {
    const trace = session.stop();
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([trace]));
    record.disabled = false;
    stop.disabled = true;
    download.disabled = false;
    showTopFunctions(trace);
  };

  record.addEventListener("click", () => {
    const session = profiler.start({ intervalMs: 1 });
    stop.addEventListener("click", () => finish(session), { once: true });
    record.disabled = true;
    stop.disabled = false;
    download.disabled = true;
    showStatus("Recording…");
  });
  download.addEventListener("click", () => link.click());

  record.disabled = false;
  showStatus("Record for a few seconds. Then switch to the grid, and record again.");
}
