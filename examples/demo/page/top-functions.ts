// The reader is not part of the package's API. An app would download the trace and run
// `samplepoint report` on it.
import { readProfile } from "../../../js/trace/profile-reader.js";
import { summarizeFunctions } from "../../../js/trace/summaries.js";
import { elementById, showStatus } from "./elements.js";

const ROW_COUNT = 10;

export function showTopFunctions(trace: Uint8Array): void {
  const profile = readProfile(trace);
  const percentOf = (ms: number): string => `${((100 * ms) / profile.durationMs).toFixed(1)}%`;
  const functions = summarizeFunctions(profile).slice(0, ROW_COUNT);

  const rows = functions.map(({ name, selfMs, totalMs }) => {
    const row = document.createElement("tr");
    row.style.setProperty("--share", percentOf(selfMs));
    for (const text of [name, percentOf(selfMs), percentOf(totalMs)]) {
      // Never as HTML: names such as <main> are the script's own.
      row.insertCell().textContent = text;
    }
    return row;
  });
  elementById("functions", HTMLTableSectionElement).replaceChildren(...rows);

  const seconds = (profile.durationMs / 1000).toFixed(1);
  const kilobytes = Math.ceil(trace.length / 1000);
  showStatus(`${profile.samples} samples in ${seconds} s, ${kilobytes} KB of trace.`);
}
