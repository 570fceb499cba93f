// The page builder is not part of the package's API. An app would send the trace home, where
// `samplepoint view` shows the same page.
import template from "../../../dist/analysis/viewer/template.html";
import { readProfile } from "../../../js/trace/model/profile-reader.js";
import { viewerPage } from "../../../js/analysis/viewer/html.js";
import { elementById, showStatus } from "./elements.js";
import { SOURCES } from "./scripts.js";

export interface Result {
  readonly trace: Uint8Array<ArrayBuffer>;
  readonly fileName: string;
  /** What happened, as a sentence. */
  readonly news: string;
  /** If set, the viewer begins with this frame alone. */
  readonly frameNumber?: number;
}

const link = document.createElement("a");
const download = elementById("download", HTMLButtonElement);
const onlyFrame = elementById("only-frame", HTMLInputElement);
let shown: Result | undefined;

/** Shows a trace in the viewer, and offers it for download. */
export function showResult(result: Result): void {
  shown = result;
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([result.trace]));
  link.download = result.fileName;
  download.disabled = false;
  onlyFrame.checked = result.frameNumber !== undefined;
  onlyFrame.disabled = result.frameNumber === undefined;
  fillViewer(result);
  showStatus(`${result.news} The trace is ${Math.ceil(result.trace.length / 1000)} kB.`);
}

function fillViewer({ trace, fileName, frameNumber }: Result): void {
  const filter = onlyFrame.checked ? { labels: { frame: String(frameNumber) } } : {};
  const profile = readProfile(trace, { filter });
  const viewer = elementById("viewer", HTMLIFrameElement);
  viewer.srcdoc = viewerPage(profile, { template, title: fileName, sources: SOURCES });
  viewer.hidden = false;
}

download.addEventListener("click", () => link.click());
onlyFrame.addEventListener("change", () => shown && fillViewer(shown));
