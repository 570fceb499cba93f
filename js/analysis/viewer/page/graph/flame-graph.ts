import { groupBy } from "../../../../base/maps.js";
import { formatShare } from "../../format.js";
import { type Call, follow, pathTo } from "../model/calls.js";
import { describeChange } from "../model/changes.js";
import { CATEGORY_NAMES, type Frame } from "../model/names.js";
import type { Scene, Update } from "../model/scene.js";
import { itemAt } from "../model/tree.js";
import { byId, element, revealIn, swatch } from "../parts/dom.js";
import { addTooltip, hideTooltip } from "../parts/tooltip.js";
import { type Box, boxesAround } from "./boxes.js";

const ROW_PIXELS = 20;
const SPARE_ROWS = 12;
/** A narrower box has no room for a letter. */
const NAMED_PIXELS = 28;
/** Nor a narrower one for a word. */
const LEGIBLE_PIXELS = 60;
const SVG = "http://www.w3.org/2000/svg";

interface Look {
  readonly category: string;
  readonly strength: number;
  readonly classes: readonly string[];
}

/** Where each arrow key leads. */
const MOVES = new Map<string, (box: Box) => Box | null | undefined>([
  ["ArrowUp", (box) => box.parent],
  ["ArrowDown", (box) => box.children[0]],
  ["ArrowLeft", (box) => box.parent?.children[box.parent.children.indexOf(box) - 1]],
  ["ArrowRight", (box) => box.parent?.children[box.parent.children.indexOf(box) + 1]],
]);

export class FlameGraph {
  readonly #pane = byId("graph");
  readonly #sheet = byId("boxes");
  readonly #update: Update;
  #scene: Scene;
  #focus: Call;
  /** Where the keyboard is. */
  #cursor: Call;
  #boxes = new Map<Call, Box>();
  #width = 0;

  constructor(scene: Scene, update: Update) {
    this.#scene = scene;
    this.#focus = this.#cursor = scene.view.root;
    this.#update = update;

    this.#pane.addEventListener("scroll", () => this.#paint());
    this.#pane.addEventListener("click", (event) => this.#onClick(event));
    this.#pane.addEventListener("keydown", (event) => this.#onKey(event));
    addTooltip(this.#pane, (event) => {
      const box = this.#boxUnder(event);
      return box && describe(box.call, this.#scene);
    });
    new ResizeObserver(() => {
      if (!this.#pane.hidden && this.#pane.clientWidth !== this.#width) {
        this.#layOut();
      }
      this.#paint();
    }).observe(this.#pane);
  }

  show(scene: Scene): void {
    this.#scene = scene;
    const focus = follow(scene.view.root, scene.state.zoom);
    if (focus === this.#focus && this.#boxes.size > 0) {
      this.#paint();
      return;
    }
    this.#focus = focus;
    hideTooltip();
    this.#layOut();
    this.#pane.scrollTop = 0;
    this.#moveCursor(focus);
  }

  /** Chooses a function, and zooms in only if its widest box could not be read otherwise. */
  goTo(frame: Frame): void {
    const { view } = this.#scene;
    const path = view.widestPathTo(frame);
    const call = follow(view.root, path);
    const pixels = (this.#width * call.total) / this.#focus.total;
    if (this.#boxes.has(call) && pixels >= LEGIBLE_PIXELS) {
      this.#update({ choice: { frame } });
    } else {
      this.#update({ choice: { frame }, zoom: path }, "step");
    }
    this.#moveCursor(call);
  }

  #layOut(): void {
    this.#width = this.#pane.clientWidth;
    this.#boxes = boxesAround(this.#focus, Math.max(this.#width, 1));
    const rows = 1 + Math.max(...[...this.#boxes.values()].map(({ row }) => row));
    this.#sheet.style.height = `${rows * ROW_PIXELS}px`;
  }

  /** An element costs a tenth of a millisecond, so only boxes near the rows in sight get one. */
  #paint(): void {
    const { scrollTop, clientHeight } = this.#pane;
    const firstRow = scrollTop / ROW_PIXELS - SPARE_ROWS;
    const lastRow = (scrollTop + clientHeight) / ROW_PIXELS + SPARE_ROWS;
    const near = [...this.#boxes.values()].filter(({ row }) => row >= firstRow && row <= lastRow);
    near.sort((a, b) => a.row - b.row);
    const isNamed = ({ width, call }: Box): boolean =>
      width * this.#width >= NAMED_PIXELS || call === this.#cursor;

    // Those too narrow for a name are one shape for each colour.
    const shapes = groupBy(
      near.filter((box) => !isNamed(box)),
      (box) => keyOf(this.#lookOf(box)),
    );
    const slivers = document.createElementNS(SVG, "svg");
    for (const boxes of shapes.values()) {
      const path = slivers.appendChild(document.createElementNS(SVG, "path"));
      path.setAttribute("d", boxes.map((box) => outlineOf(box, this.#width)).join(""));
      dress(path, this.#lookOf(itemAt(boxes, 0)));
    }
    this.#sheet.replaceChildren(
      slivers,
      ...near.filter(isNamed).map((box) => this.#elementOf(box)),
    );
  }

  #elementOf(box: Box): HTMLElement {
    const created = element("div", "box", box.name);
    created.style.top = `${box.row * ROW_PIXELS}px`;
    created.style.left = `${100 * box.left}%`;
    created.style.width = `${100 * box.width}%`;
    dress(created, this.#lookOf(box));
    return created;
  }

  #lookOf({ call, isCaller }: Box): Look {
    const { matches, choice, changes } = this.#scene;
    const classes = [
      isCaller && "caller",
      matches !== null && (matches.has(call.frame) ? "match" : "no-match"),
      call.frame === choice?.frame && "selected",
      call === this.#cursor && "cursor",
    ];
    return {
      category: changes?.trendOf(call.frame) ?? call.category,
      strength: changes?.strengthOf(call.frame) ?? 1,
      classes: classes.filter((name) => name !== false),
    };
  }

  #boxUnder({ clientX, clientY }: MouseEvent): Box | undefined {
    const sheet = this.#sheet.getBoundingClientRect();
    const x = (clientX - sheet.left) / sheet.width;
    const wantedRow = Math.floor((clientY - sheet.top) / ROW_PIXELS);
    return [...this.#boxes.values()].find(
      ({ row, left, width }) => row === wantedRow && left <= x && x < left + width,
    );
  }

  #moveCursor(call: Call): void {
    this.#cursor = call;
    const amount = this.#scene.view.amountAndShare(call.total);
    byId("graph-status").textContent = `${call.frame.name}: ${amount}`;
    revealIn(this.#pane, (this.#boxes.get(call)?.row ?? 0) * ROW_PIXELS, ROW_PIXELS);
    this.#paint();
  }

  #choose(call: Call): void {
    const choice = call.parent === null ? this.#scene.state.choice : { frame: call.frame };
    this.#update({ zoom: pathTo(call), choice }, call === this.#focus ? undefined : "step");
  }

  #onClick(event: MouseEvent): void {
    const box = this.#boxUnder(event);
    if (box !== undefined) {
      this.#choose(box.call);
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
    } else {
      return;
    }
    event.preventDefault();
  }
}

function keyOf({ category, strength, classes }: Look): string {
  return `${category} ${strength} ${classes.join()}`;
}

/** The style sheet does the colouring, so that it follows the light and dark themes. */
function dress(shape: HTMLElement | SVGElement, { category, strength, classes }: Look): void {
  shape.dataset.category = category;
  shape.style.setProperty("--strength", String(strength));
  shape.classList.add(...classes);
}

function outlineOf({ left, width, row }: Box, graphPixels: number): string {
  const toTenth = (pixels: number): number => Math.round(10 * pixels) / 10;
  const pixels = toTenth(Math.max(width * graphPixels - 1, 1));
  const corner = `${toTenth(left * graphPixels)} ${row * ROW_PIXELS}`;
  return `M${corner}h${pixels}v${ROW_PIXELS - 1}h-${pixels}z`;
}

function describe(call: Call, { view, changes }: Scene): Node[] {
  const self = call.self > 0 ? `, self ${view.amountAndShare(call.self)}` : "";
  const lines = [
    element("strong", "name", call.frame.name),
    element("div", "", `Total ${view.amountAndShare(call.total)}${self}`),
  ];
  const change = changes?.of(call.frame);
  if (changes && change) {
    const trend = swatch(changes.trendOf(call.frame));
    lines.push(
      element("div", "", trend, `In all its calls: ${describeChange(change, changes.by)}`),
    );
  } else if (!changes && call !== view.root) {
    lines.push(element("div", "note", swatch(call.category), describeCategory(call)));
  }
  return lines;
}

function describeCategory({ frame, compiled, total }: Call): string {
  if (compiled === 0) {
    return CATEGORY_NAMES[frame.category];
  }
  const interpreted = formatShare(Math.max(total - compiled, 0), total);
  return `Jiterpreter ${formatShare(compiled, total)}, interpreter ${interpreted}`;
}
