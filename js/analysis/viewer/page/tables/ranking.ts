import { formatNumber } from "../../format.js";
import { differs, type Scene, type Update } from "../model/scene.js";
import { button, element, revealIn } from "../parts/dom.js";
import { choiceRow, table } from "./cells.js";
import type { Column, Listing } from "./listings.js";

const LEAST_ROW_PIXELS = 18;

/** A table that can be sorted, and from which a function or a line is chosen. */
export class Ranking<Row> {
  readonly #pane: HTMLElement;
  readonly #listing: Listing<Row>;
  readonly #update: Update;
  #scene: Scene | undefined;
  #rows = new Map<Row, HTMLTableRowElement>();
  #column: Column<Row>;
  #order: Column<Row>["order"];
  #limit = 0;
  #isScrolled = false;
  /** Asking the pane would lay the page out, in the middle of a drag. */
  #rowsInSight = Infinity;

  constructor(pane: HTMLElement, listing: Listing<Row>, update: Update) {
    this.#pane = pane;
    this.#listing = listing;
    this.#update = update;
    this.#column = listing.firstColumn;
    this.#order = listing.firstColumn.order;
    pane.addEventListener("keydown", (event) => this.#onKey(event));
    pane.addEventListener("scroll", () => (this.#isScrolled = pane.scrollTop > 0));
    new ResizeObserver(() => {
      const isFull = pane.scrollHeight > pane.clientHeight;
      this.#rowsInSight = isFull ? Math.ceil(pane.clientHeight / LEAST_ROW_PIXELS) : Infinity;
    }).observe(pane);
  }

  show(scene: Scene, isInSight: boolean): void {
    this.#pane.hidden = !isInSight;
    if (!isInSight) {
      return;
    }
    const last = this.#scene;
    this.#scene = scene;
    if (differs(last, scene, ...this.#listing.inputs) || (last?.isDraft && !scene.isDraft)) {
      this.#drawFromTop(scene);
    } else if (differs(last, scene, "choice")) {
      const row = this.#paint(scene);
      if (row !== undefined) {
        // With room for the heading, which floats over the row above.
        revealIn(this.#pane, row.offsetTop - 2 * row.offsetHeight, 3 * row.offsetHeight);
      }
    }
  }

  #drawFromTop(scene: Scene): void {
    const { rowsAtFirst } = this.#listing;
    this.#limit = scene.isDraft ? Math.min(rowsAtFirst, this.#rowsInSight) : rowsAtFirst;
    this.#draw(scene);
    // Setting it would lay the page out, in the middle of a drag.
    if (this.#isScrolled) {
      this.#pane.scrollTop = 0;
    }
  }

  #draw(scene: Scene): void {
    const listing = this.#listing;
    const sign = this.#order === "ascending" ? 1 : -1;
    const listed = listing.rowsOf(scene).toSorted((a, b) => sign * this.#column.compare(a, b));
    this.#rows = new Map(
      listed.slice(0, this.#limit).map((row) => {
        const cells = listing.columns.map((column) => column.cell(row, scene));
        return [row, choiceRow(cells, () => this.#update({ choice: listing.choiceOf(row) }))];
      }),
    );
    const headings = listing.columns.map((column) =>
      button("", () => this.#sortBy(column), column.title),
    );
    this.#pane.replaceChildren(table(headings, [...this.#rows.values()]));
    this.#heading(this.#column)?.setAttribute("aria-sort", this.#order);
    if (listed.length === 0) {
      this.#pane.append(element("p", "note", "None"));
    } else if (listed.length > this.#rows.size) {
      const text = `Show more (${formatNumber(listed.length - this.#rows.size)} left)`;
      this.#pane.append(button("more", () => this.#showMore(), text));
    }
    this.#paint(scene);
  }

  /** Tab stops at one row, and the arrow keys reach the rest. Returns the chosen row. */
  #paint(scene: Scene): HTMLElement | undefined {
    const [, chosen] = [...this.#rows].find(([row]) => this.#listing.isChosen(row, scene)) ?? [];
    const [firstRow] = this.#rows.values();
    for (const row of this.#rows.values()) {
      const isTabStop = row === (chosen ?? firstRow);
      row.setAttribute("aria-current", String(row === chosen));
      row.querySelector("button")?.setAttribute("tabindex", isTabStop ? "0" : "-1");
    }
    return chosen;
  }

  #heading(column: Column<Row>): HTMLElement | undefined {
    return this.#pane.querySelectorAll("th")[this.#listing.columns.indexOf(column)];
  }

  #sortBy(column: Column<Row>): void {
    const reversed = this.#order === "ascending" ? "descending" : "ascending";
    this.#order = column === this.#column ? reversed : column.order;
    this.#column = column;
    this.#drawFromTop(this.#scene as Scene);
    this.#heading(column)?.querySelector("button")?.focus();
  }

  #showMore(): void {
    const firstNew = this.#limit;
    this.#limit *= 4;
    this.#draw(this.#scene as Scene);
    [...this.#rows.values()][firstNew]?.querySelector("button")?.focus();
  }

  #onKey(event: KeyboardEvent): void {
    const row = (event.target as Element).closest(".choice-row");
    if (row !== null && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
      event.preventDefault();
      const next = event.key === "ArrowUp" ? row.previousElementSibling : row.nextElementSibling;
      next?.querySelector("button")?.focus();
      // Choosing a caller would replace the table that the keys are moving in.
      if (!this.#listing.inputs.includes("choice")) {
        next?.querySelector("button")?.click();
      }
    }
  }
}
