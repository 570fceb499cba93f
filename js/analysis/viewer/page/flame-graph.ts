import flamegraph, { type FlameNode } from "d3-flame-graph";
import { select } from "d3-selection";
import { formatShare } from "../format.js";
import type { PageFrame } from "../page-data.js";
import { type Box, boxesAround } from "./boxes.js";
import { type Call, categoryOf } from "./calls.js";
import { byId, element, revealIn, swatch } from "./dom.js";
import { CATEGORY_NAMES } from "./legend.js";
import type { View } from "./view.js";

const ROW_PIXELS = 22;

/** Where each arrow key leads. */
const MOVES = new Map<string, (box: Box) => Box | null | undefined>([
  ["ArrowUp", (box) => box.parent],
  ["ArrowDown", (box) => box.children[0]],
  ["ArrowLeft", (box) => box.parent?.children[box.parent.children.indexOf(box) - 1]],
  ["ArrowRight", (box) => box.parent?.children[box.parent.children.indexOf(box) + 1]],
]);

export class FlameGraph {
  readonly #pane = byId("graph");
  readonly #resetButton = byId<HTMLButtonElement>("reset-zoom");
  readonly #onSelect: (frame: PageFrame) => void;
  #view: View;
  #focus: Call;
  /** Where the keyboard is. */
  #cursor: Call;
  #boxes = new Map<Call, Box>();
  #drawnWidth = 0;
  #matches: ReadonlySet<PageFrame> | null = null;
  #selected: PageFrame | undefined;

  constructor(view: View, onSelect: (frame: PageFrame) => void) {
    this.#view = view;
    this.#focus = this.#cursor = view.root;
    this.#onSelect = onSelect;

    // Captured, because the library's own zoom knows only the boxes that it was given.
    this.#pane.addEventListener("click", (event) => this.#onClick(event), { capture: true });
    this.#pane.addEventListener("keydown", (event) => this.#onKey(event));
    this.#pane.addEventListener("pointermove", (event) => this.#onPointer(event));
    this.#pane.addEventListener("pointerleave", hideTooltip);
    this.#resetButton.addEventListener("click", () => this.#zoom(this.#view.root));
    new ResizeObserver(() => {
      if (this.#pane.clientWidth !== this.#drawnWidth) {
        requestAnimationFrame(() => this.#draw());
      }
    }).observe(this.#pane);
  }

  show(view: View): void {
    this.#view = view;
    this.#pane.hidden = view.root.total === 0;
    byId("graph-empty").hidden = !this.#pane.hidden;
    this.#zoom(view.root);
  }

  /** Null ends the search. */
  markMatches(matches: ReadonlySet<PageFrame> | null): void {
    this.#matches = matches;
    this.#paint();
  }

  markSelected(frame: PageFrame | undefined): void {
    this.#selected = frame;
    this.#paint();
  }

  #zoom(call: Call): void {
    this.#focus = call;
    this.#resetButton.disabled = call === this.#view.root;
    hideTooltip();
    this.#draw();
    this.#pane.scrollTop = 0;
    this.#moveCursor(call);
  }

  #draw(): void {
    this.#drawnWidth = this.#pane.clientWidth;
    this.#boxes = boxesAround(this.#focus, Math.max(this.#drawnWidth, 1));
    const boxes = [...this.#boxes.values()];
    const rows = 1 + Math.max(...boxes.map(({ row }) => row));
    const chart = flamegraph()
      .width(this.#drawnWidth)
      .height(rows * ROW_PIXELS)
      .cellHeight(ROW_PIXELS)
      .inverted(true)
      .transitionDuration(0);

    const { scrollTop } = this.#pane;
    this.#pane.replaceChildren();
    if (boxes[0] !== undefined && this.#focus.total > 0) {
      chart(select(this.#pane).datum<FlameNode>(boxes[0]));
      // New boxes grow slowly whatever the duration, but those already there jump to size.
      chart.update();
    }
    // These would show the browser's tooltip on top of ours.
    select(this.#pane).selectAll("title").remove();
    this.#pane.scrollTop = scrollTop;
    this.#paint();
  }

  /** The style sheet does the colouring, so that it follows the light and dark themes. */
  #paint(): void {
    for (const group of this.#pane.querySelectorAll("g")) {
      const { call, isCaller } = boxOf(group);
      group.dataset.category = categoryOf(call);
      group.classList.toggle("caller", isCaller);
      group.classList.toggle("match", this.#matches?.has(call.frame) === true);
      group.classList.toggle("no-match", this.#matches?.has(call.frame) === false);
      group.classList.toggle("selected", call.frame === this.#selected);
      group.classList.toggle("cursor", call === this.#cursor);
    }
  }

  #moveCursor(call: Call): void {
    this.#cursor = call;
    const amount = this.#view.amountAndShare(call.total);
    byId("graph-status").textContent = `${call.frame.name}: ${amount}`;
    revealIn(this.#pane, (this.#boxes.get(call)?.row ?? 0) * ROW_PIXELS, ROW_PIXELS);
    this.#paint();
  }

  #choose(call: Call): void {
    this.#zoom(call);
    if (call !== this.#view.root) {
      this.#onSelect(call.frame);
    }
  }

  #onClick(event: MouseEvent): void {
    event.stopPropagation();
    const box = boxUnder(event);
    if (box !== undefined) {
      this.#choose(box.call);
    }
  }

  #onPointer(event: PointerEvent): void {
    const box = boxUnder(event);
    if (box === undefined) {
      hideTooltip();
    } else {
      showTooltip(box.call, this.#view, event);
    }
  }

  #onKey(event: KeyboardEvent): void {
    const move = event.altKey ? undefined : MOVES.get(event.key);
    if (move !== undefined) {
      const box = this.#boxes.get(this.#cursor);
      // A narrower window may have left the cursor without a box.
      this.#moveCursor(box === undefined ? this.#focus : (move(box) ?? box).call);
    } else if (event.key === "Enter" || event.key === " ") {
      this.#choose(this.#cursor);
    } else if (event.key === "Escape") {
      this.#zoom(this.#view.root);
    } else {
      return;
    }
    event.preventDefault();
  }
}

function boxOf(group: SVGGElement): Box {
  return select<SVGGElement, { data: Box }>(group).datum().data;
}

function boxUnder({ target }: Event): Box | undefined {
  const group = target instanceof Element ? target.closest("g") : null;
  return group === null ? undefined : boxOf(group);
}

const GAP_PIXELS = 14;

function showTooltip(call: Call, view: View, { clientX, clientY }: MouseEvent): void {
  const tooltip = byId("tooltip");
  const self = call.self > 0 ? `, self ${view.amountAndShare(call.self)}` : "";
  tooltip.replaceChildren(
    element("strong", "name", call.frame.name),
    element("div", "", `Total ${view.amountAndShare(call.total)}${self}`),
  );
  if (call !== view.root) {
    tooltip.append(element("div", "note", swatch(categoryOf(call)), describeCategory(call)));
  }
  tooltip.hidden = false;

  const { clientWidth, clientHeight } = document.documentElement;
  const left = Math.min(clientX + GAP_PIXELS, clientWidth - tooltip.offsetWidth - GAP_PIXELS);
  const below = clientY + GAP_PIXELS;
  const fitsBelow = below + tooltip.offsetHeight <= clientHeight;
  const top = fitsBelow ? below : clientY - GAP_PIXELS - tooltip.offsetHeight;
  tooltip.style.translate = `${Math.max(left, 0)}px ${Math.max(top, 0)}px`;
}

function hideTooltip(): void {
  byId("tooltip").hidden = true;
}

function describeCategory({ frame, compiled, total }: Call): string {
  if (compiled === 0) {
    return CATEGORY_NAMES[frame.category];
  }
  const interpreted = formatShare(Math.max(total - compiled, 0), total);
  return `Jiterpreter ${formatShare(compiled, total)}, interpreter ${interpreted}`;
}
