import { formatNumber } from "../format.js";
import type { PageFrame } from "../page-data.js";
import { amountCell, frameRow, table, type SelectFrame } from "./cells.js";
import { byId, element, revealIn } from "./dom.js";
import type { FunctionAmounts, View } from "./view.js";

const ROWS_AT_A_TIME = 200;

interface Column {
  readonly title: string;
  /** What a first click on the heading gives. */
  readonly order: "ascending" | "descending";
  readonly compare: (a: FunctionAmounts, b: FunctionAmounts) => number;
}

const NAME: Column = {
  title: "Function",
  order: "ascending",
  compare: (a, b) => a.frame.name.localeCompare(b.frame.name, "en"),
};
const SELF: Column = { title: "Self", order: "descending", compare: (a, b) => a.self - b.self };
const TOTAL: Column = { title: "Total", order: "descending", compare: (a, b) => a.total - b.total };
const COLUMNS = [NAME, SELF, TOTAL];

export class FunctionTable {
  readonly #pane = byId("functions");
  readonly #onSelect: SelectFrame;
  readonly #rows = new Map<PageFrame, HTMLElement>();
  #view: View;
  #matches: ReadonlySet<PageFrame> | null = null;
  #selected: PageFrame | undefined;
  #column = SELF;
  #order = SELF.order;
  #limit = ROWS_AT_A_TIME;

  constructor(view: View, onSelect: SelectFrame) {
    this.#view = view;
    this.#onSelect = onSelect;
    this.#pane.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** Lists the functions among `matches`, or all if that is null. */
  show(view: View, matches: ReadonlySet<PageFrame> | null): void {
    this.#view = view;
    this.#matches = matches;
    this.#limit = ROWS_AT_A_TIME;
    this.#draw();
    this.#pane.scrollTop = 0;
  }

  markSelected(frame: PageFrame | undefined): void {
    this.#selected = frame;
    this.#paint();
    const row = frame && this.#rows.get(frame);
    if (row !== undefined) {
      // With room for the heading, which floats over the row above.
      revealIn(this.#pane, row.offsetTop - 2 * row.offsetHeight, 3 * row.offsetHeight);
    }
  }

  #draw(): void {
    const view = this.#view;
    const sign = this.#order === "ascending" ? 1 : -1;
    const listed = view.functions
      .filter(({ frame }) => this.#matches?.has(frame) ?? true)
      .sort((a, b) => sign * this.#column.compare(a, b));

    this.#rows.clear();
    const rows = listed.slice(0, this.#limit).map(({ frame, self, total }) => {
      const cells = [amountCell(self, view), amountCell(total, view)];
      const row = frameRow(frame, cells, this.#onSelect);
      this.#rows.set(frame, row);
      return row;
    });
    const headings = COLUMNS.map((column) => this.#sortButton(column));
    this.#pane.replaceChildren(table(headings, rows));
    this.#heading(this.#column)?.setAttribute("aria-sort", this.#order);
    if (listed.length > rows.length) {
      this.#pane.append(this.#moreButton(listed.length - rows.length));
    }
    this.#paint();
  }

  /** Tab stops at one row, and the arrow keys reach the rest. */
  #paint(): void {
    const selectedRow = this.#selected && this.#rows.get(this.#selected);
    const [firstRow] = this.#rows.values();
    for (const row of this.#rows.values()) {
      const isTabStop = row === (selectedRow ?? firstRow);
      row.setAttribute("aria-current", String(row === selectedRow));
      row.querySelector("button")?.setAttribute("tabindex", isTabStop ? "0" : "-1");
    }
  }

  #heading(column: Column): HTMLElement | undefined {
    return this.#pane.querySelectorAll("th")[COLUMNS.indexOf(column)];
  }

  #sortButton(column: Column): HTMLElement {
    const button = element("button", "", column.title);
    button.addEventListener("click", () => {
      const reversed = this.#order === "ascending" ? "descending" : "ascending";
      this.#order = column === this.#column ? reversed : column.order;
      this.#column = column;
      this.show(this.#view, this.#matches);
      this.#heading(column)?.querySelector("button")?.focus();
    });
    return button;
  }

  #moreButton(hiddenCount: number): HTMLElement {
    const button = element("button", "more", `Show more (${formatNumber(hiddenCount)} left)`);
    button.addEventListener("click", () => {
      const firstNew = this.#limit;
      this.#limit *= 2;
      this.#draw();
      [...this.#rows.values()][firstNew]?.querySelector("button")?.focus();
    });
    return button;
  }

  #onKey(event: KeyboardEvent): void {
    const row = (event.target as Element).closest(".frame-row");
    if (row !== null && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
      event.preventDefault();
      const next = event.key === "ArrowUp" ? row.previousElementSibling : row.nextElementSibling;
      next?.querySelector("button")?.focus();
      next?.querySelector("button")?.click();
    }
  }
}
