import type { LineRow, PageData, PageFrame, PageSource } from "../page-data.js";
import { table } from "./cells.js";
import { byId, element } from "./dom.js";
import type { View } from "./view.js";

/** How much of a long file is shown, before and after the hottest line. */
const LINES_AROUND = 600;

/** Shows the file of `frame` with the heat of its lines, or the heat alone if the file is not here. */
export function showSource(frame: PageFrame, view: View, sources: PageData["sources"]): void {
  const pane = byId("source");
  const frameIndex = view.frames.indexOf(frame);
  const allOwnHeat = view.measure.lines.filter(({ frames }) => frames.includes(frameIndex));
  // A function that was reloaded has lines in several texts. One that the page holds comes first.
  const isHeld = ({ source }: LineRow): number => (sources[source]?.lines ? 1 : 0);
  const [hottest] = allOwnHeat.toSorted(
    (a, b) => isHeld(b) - isHeld(a) || b.self - a.self || b.total - a.total,
  );
  const hottestLine = hottest?.line ?? frame.definedLine;
  const sourceIndex = hottest?.source ?? frame.source;
  const fileHeat = view.measure.lines.filter(({ source }) => source === sourceIndex);
  const ownHeat = allOwnHeat.filter(({ source }) => source === sourceIndex);
  const source = sourceIndex === undefined ? undefined : sources[sourceIndex];
  const texts = source?.lines;

  const numbers =
    texts === undefined
      ? ownHeat.map(({ line }) => line).sort((a, b) => a - b)
      : lineNumbersAround(hottestLine, texts.length);
  const notes = source ? notesOn(frame.chunk ?? "", source, fileHeat, numbers) : [];
  if (ownHeat.length < allOwnHeat.length) {
    notes.push("This function ran from several versions of its file. These are the lines of one.");
  }
  byId("source-note").textContent = notes.join(" ");
  byId("source-note").dataset.status = source?.status;
  pane.hidden = numbers.length === 0;

  const heatByLine = new Map(fileHeat.map((heat) => [heat.line, heat]));
  const maxSelf = fileHeat.reduce((max, { self }) => Math.max(max, self), 0);
  const maxTotal = fileHeat.reduce((max, { total }) => Math.max(max, total), 0);
  const rows = numbers.map((line) => {
    const { self = 0, total = 0 } = heatByLine.get(line) ?? {};
    const excerpt = line === frame.definedLine ? frame.excerpt : undefined;
    const row = element(
      "tr",
      line === frame.definedLine ? "definition" : "",
      element("td", "self", self > 0 ? view.amount(self) : ""),
      element("td", "total", total > 0 ? view.amount(total) : ""),
      element("td", "line", String(line)),
      element("td", "text", excerpt ?? texts?.[line - 1] ?? ""),
    );
    if (total > 0) {
      row.style.setProperty("--self-heat", intensity(self, maxSelf));
      row.style.setProperty("--total-heat", intensity(total, maxTotal));
    }
    return row;
  });
  pane.replaceChildren(table(["Self", "Total", "Line", frame.chunk ?? ""], rows));
  pane.scrollTo(0, (rows[numbers.indexOf(hottestLine)]?.offsetTop ?? 0) - pane.clientHeight / 2);
}

/** From 0 to 1, and steep at first, so that a warm line shows beside a very hot one. */
function intensity(amount: number, max: number): string {
  return String(amount > 0 ? Math.sqrt(amount / max) : 0);
}

function lineNumbersAround(line: number, lineCount: number): number[] {
  const first = Math.max(Math.min(line, lineCount) - LINES_AROUND, 1);
  const last = Math.min(first + 2 * LINES_AROUND, lineCount);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function notesOn(
  chunk: string,
  { status, lines }: PageSource,
  fileHeat: readonly LineRow[],
  numbers: readonly number[],
): string[] {
  const notes = {
    checked: [],
    unchecked: [`Unchecked: the trace cannot tell whether this is the ${chunk} that ran.`],
    changed: [`${chunk} has changed since this function ran, so its text is not shown.`],
    absent: [
      `The source of ${chunk} is not in this page. --sources adds it, and --source-root names its folder.`,
    ],
  }[status];
  if (lines === undefined) {
    return notes;
  }
  if (fileHeat.some(({ line }) => line > lines.length)) {
    return [...notes, `${chunk} is shorter than the file that ran, so the lines may not match.`];
  }
  return numbers.length < lines.length
    ? [...notes, `Lines ${numbers[0]} to ${numbers.at(-1)} of ${lines.length}.`]
    : notes;
}
