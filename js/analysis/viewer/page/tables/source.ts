import type { PageData, PageSource } from "../../page-data.js";
import type { Frame } from "../model/names.js";
import type { Choice } from "../model/scene.js";
import type { PlaceAmounts, View } from "../model/view.js";
import { byId, element } from "../parts/dom.js";
import { table } from "./cells.js";

const ROW_PIXELS = 19;
const SPARE_ROWS = 4;
const BUILTINS_MEANING = "The builtins, host functions and collections that the line ran";

interface Heat {
  /** As a function's: its own code alone. */
  self: number;
  builtins: number;
  readonly total: number;
}

interface SourceListing {
  readonly view: View;
  readonly frame: Frame;
  readonly texts: PageSource["lines"];
  /** Those of the lines that are listed. */
  readonly numbers: readonly number[];
  readonly heats: ReadonlyMap<number, Heat>;
  readonly hottestLine: number;
}

/** A file with the heat of its lines, or the heat alone if the file is not in the page. */
export class SourcePane {
  readonly #pane = byId("source");
  readonly #sources: PageData["sources"];
  #listing: SourceListing | undefined;
  #firstDrawn: number | undefined;
  /** Asking the pane would lay the page out, in the middle of a drag. */
  #height = 0;

  constructor(sources: PageData["sources"]) {
    this.#sources = sources;
    this.#pane.addEventListener("scroll", () => this.#drawAround(this.#pane.scrollTop));
    // A frame may get its size only later, and a window may change it.
    new ResizeObserver(() => {
      this.#height = this.#pane.clientHeight;
      this.#revealHottest();
    }).observe(this.#pane);
  }

  /** For a builtin it shows the line that called it most. */
  show(choice: Choice, view: View): void {
    const ownPlaces = view.places.filter(
      ({ frame, owner, line }) => line && (frame === choice.frame || owner === choice.frame),
    );
    const hottest = hottestOf(ownPlaces, choice, this.#sources);
    const frame = hottest?.owner ?? choice.frame;
    const sourceIndex = hottest?.line?.source ?? frame.source;
    const source = sourceIndex === undefined ? undefined : this.#sources[sourceIndex];
    const heats = heatOfLines(view, sourceIndex, frame);
    const ownLines = ownPlaces.flatMap(({ owner, line }) =>
      owner === frame && line ? [line] : [],
    );
    const ownLinesHere = ownLines.filter((line) => line.source === sourceIndex);
    const numbers =
      source?.lines?.map((_, index) => index + 1) ??
      [...new Set(ownLinesHere.map(({ line }) => line))].sort((a, b) => a - b);

    const notes = source ? notesOn(frame.chunk ?? "", source, heats) : [];
    if (ownLinesHere.length < ownLines.length) {
      notes.push(
        "This function ran from several versions of its file. These are the lines of one.",
      );
    }
    byId("source-note").textContent = notes.join(" ");
    byId("source-note").dataset.status = source?.status;
    this.#pane.hidden = numbers.length === 0;
    const hottestLine = hottest?.line?.line ?? frame.definedLine;
    this.#listing = { view, frame, texts: source?.lines, numbers, heats, hottestLine };
    this.#revealHottest();
  }

  #revealHottest(): void {
    const index = this.#listing?.numbers.indexOf(this.#listing.hottestLine) ?? 0;
    // The heading takes a row too.
    const top = Math.max((index + 1) * ROW_PIXELS - this.#height / 2, 0);
    this.#firstDrawn = undefined;
    this.#drawAround(top);
    this.#pane.scrollTo(0, top);
  }

  /** Only the rows near those in sight are made, and padding stands for the rest. */
  #drawAround(scrollTop: number): void {
    const listing = this.#listing;
    const first = Math.max(Math.floor(scrollTop / ROW_PIXELS / SPARE_ROWS) - 1, 0) * SPARE_ROWS;
    if (listing === undefined || first === this.#firstDrawn) {
      return;
    }
    const count = Math.ceil(this.#height / ROW_PIXELS) + 3 * SPARE_ROWS;
    const rows = rowsOf(listing, listing.numbers.slice(first, first + count));
    const builtins = element("abbr", "", "Builtins");
    builtins.title = BUILTINS_MEANING;
    const sheet = element(
      "div",
      "",
      table(["Self", builtins, "Total", "Line", listing.frame.chunk ?? ""], rows),
    );
    const rowsAfter = Math.max(listing.numbers.length - first - count, 0);
    sheet.style.padding = `${first * ROW_PIXELS}px 0 ${rowsAfter * ROW_PIXELS}px`;
    this.#pane.replaceChildren(sheet);
    this.#firstDrawn = first;
  }
}

function rowsOf(listing: SourceListing, numbers: readonly number[]): HTMLTableRowElement[] {
  const { view, frame, texts, heats, hottestLine } = listing;
  const all = [...heats.values()];
  const maxOwn = all.reduce((max, { self, builtins }) => Math.max(max, self + builtins), 0);
  const maxTotal = all.reduce((max, { total }) => Math.max(max, total), 0);
  const amountText = (amount: number): string => (amount > 0 ? view.amount(amount) : "");
  return numbers.map((line) => {
    const { self = 0, builtins = 0, total = 0 } = heats.get(line) ?? {};
    const excerpt = line === frame.definedLine ? frame.excerpt : undefined;
    const row = element(
      "tr",
      line === frame.definedLine ? "definition" : "",
      element("td", "own", amountText(self)),
      element("td", "own", amountText(builtins)),
      element("td", "total", amountText(total)),
      element("td", "line", String(line)),
      element("td", "text", excerpt ?? texts?.[line - 1] ?? ""),
    );
    row.classList.toggle("hottest", line === hottestLine);
    if (total > 0) {
      row.style.setProperty("--own-heat", intensity(self + builtins, maxOwn));
      row.style.setProperty("--total-heat", intensity(total, maxTotal));
    }
    return row;
  });
}

/** A function that was reloaded has lines in several texts. One that the page holds comes first. */
function hottestOf(
  places: readonly PlaceAmounts[],
  choice: Choice,
  sources: PageData["sources"],
): PlaceAmounts | undefined {
  const isHeld = ({ line }: PlaceAmounts): number => (line && sources[line.source]?.lines ? 1 : 0);
  return (
    places.find(({ line }) => line === choice.line) ??
    places.toSorted((a, b) => isHeld(b) - isHeld(a))[0]
  );
}

/** By the number of the line. Where `shown` shares one, the others' own time is left out. */
function heatOfLines(view: View, source: number | undefined, shown: Frame): Map<number, Heat> {
  const shownLines = new Set(
    view.places.filter(({ owner }) => owner === shown).map(({ line }) => line),
  );
  const heats = new Map<number, Heat>();
  for (const [line, total] of view.totalsOfLines()) {
    if (line.source === source) {
      heats.set(line.line, { self: 0, builtins: 0, total });
    }
  }
  for (const { frame, owner, line, self } of view.places) {
    const heat = line && line.source === source ? heats.get(line.line) : undefined;
    if (heat !== undefined && (owner === shown || !shownLines.has(line))) {
      heat[frame === owner ? "self" : "builtins"] += self;
    }
  }
  return heats;
}

/** From 0 to 1, and steep at first, so that a warm line shows beside a very hot one. */
function intensity(amount: number, max: number): string {
  return String(amount > 0 ? Math.sqrt(amount / max) : 0);
}

function notesOn(
  chunk: string,
  { status, lines }: PageSource,
  heats: ReadonlyMap<number, Heat>,
): string[] {
  const notes = {
    checked: [],
    unchecked: [`Unchecked: the trace cannot tell whether this is the ${chunk} that ran.`],
    changed: [`${chunk} has changed since this function ran, so its text is not shown.`],
    absent: [
      `The source of ${chunk} is not in this page. --sources adds it, and --source-root names its folder.`,
    ],
  }[status];
  const isShort = lines !== undefined && [...heats.keys()].some((line) => line > lines.length);
  return isShort
    ? [...notes, `${chunk} is shorter than the file that ran, so the lines may not match.`]
    : notes;
}
