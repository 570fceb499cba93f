import { formatMoment } from "../../format.js";
import type { PageHistory } from "../../page-data.js";
import type { Range } from "../model/measure.js";
import type { Scene, Trace, Update } from "../model/scene.js";
import { EVERYTHING, isEverything } from "../model/selection.js";
import { byId, element } from "../parts/dom.js";
import { addDragging, placeBand, type Spot, spotOf } from "../parts/drag.js";
import { keepDrawn, Plot } from "../parts/plot.js";
import { addTooltip } from "../parts/tooltip.js";
import * as events from "./event-tracks.js";
import * as samples from "./sample-tracks.js";
import { SelectionBar } from "./selection-bar.js";
import { maxOf, overlaps, type Track } from "./track.js";
import { offerUnfolding } from "./unfolding.js";

const MAX_COUNTER_TRACKS = 32;
const SHORTEST_VIEW_MS = 0.1;
/** Of a selection's length, on each side of it. */
const ZOOM_MARGIN = 0.25;
const WHEEL_PIXELS_TO_DOUBLE = 150;

interface Row {
  readonly track: Track;
  readonly element: HTMLElement;
  readonly note: HTMLElement;
  readonly plot: Plot;
  drawnFrom?: readonly unknown[];
}

export class Timeline {
  readonly #pane = byId("tracks");
  readonly #ruler = byId("axis");
  readonly #axis = new Plot(this.#ruler);
  readonly #trace: Trace;
  readonly #update: Update;
  readonly #bar: SelectionBar;
  readonly #rows: readonly Row[];
  readonly #whole: Range;
  /** The stretch that is in sight. */
  #shown: Range;
  #scene: Scene;
  #isLaidOut = false;

  constructor(trace: Trace, history: PageHistory, scene: Scene, update: Update) {
    this.#trace = trace;
    this.#scene = scene;
    this.#update = update;
    this.#bar = new SelectionBar(trace, update);
    this.#shown = this.#whole = wholeOf(trace, history);
    this.#rows = tracksOf(trace, history, this.#whole).map(rowOf);
    const elements = this.#rows.map((row) => row.element);
    byId("track-rows").prepend(...elements);
    offerUnfolding(this.#pane, elements);

    addDragging(this.#pane, {
      msOf: (event) => this.#spotOf(event).ms,
      onDrag: (range, isDone) => this.#onDrag(range, isDone),
      onClick: (event) => this.#onClick(event),
    });
    addTooltip(this.#pane, (event) => this.#describe(event));
    this.#pane.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    this.#pane.addEventListener("keydown", (event) => this.#onKey(event));
    byId("zoom-in").addEventListener("click", () => this.#zoomIn());
    byId("zoom-out").addEventListener("click", () => this.zoomOut());
    keepDrawn(this.#ruler, () => this.#redraw());
  }

  show(scene: Scene): void {
    const isNewSelection = scene.state.selection !== this.#scene.state.selection;
    this.#scene = scene;
    byId("timeline").hidden = scene.changes !== null;
    this.#bar.show(scene);
    const selected = this.#selected();
    if (isNewSelection && selected !== undefined && !overlaps(selected, this.#shown)) {
      this.#look((selected.fromMs + selected.toMs) / 2, lengthOf(this.#shown));
    } else if (this.#isLaidOut) {
      this.#draw();
    }
  }

  zoomOut(): void {
    this.#look(0, Infinity);
  }

  /** A label's samples may lie anywhere, so its track shows them, and no band. */
  #selected(): Range | undefined {
    const { selection } = this.#scene.state;
    return selection.range ?? this.#trace.rounds.selectedIn(selection);
  }

  #zoomIn(): void {
    const selected = this.#selected();
    const { fromMs, toMs } = selected ?? this.#shown;
    const fitted = (toMs - fromMs) * (1 + 2 * ZOOM_MARGIN);
    const halved = lengthOf(this.#shown) / 2;
    this.#look((fromMs + toMs) / 2, selected ? Math.min(fitted, halved) : halved);
  }

  #look(middleMs: number, wantedMs: number): void {
    const whole = this.#whole;
    const ms = Math.min(Math.max(wantedMs, SHORTEST_VIEW_MS), lengthOf(whole));
    const fromMs = Math.min(Math.max(middleMs - ms / 2, whole.fromMs), whole.toMs - ms);
    this.#shown = ms === lengthOf(whole) ? whole : { fromMs, toMs: fromMs + ms };
    this.#redraw();
  }

  #redraw(): void {
    this.#isLaidOut = true;
    this.#rows.forEach((row) => (row.drawnFrom = undefined));
    this.#axis.drawAxis(this.#shown);
    this.#draw();
  }

  #draw(): void {
    byId<HTMLButtonElement>("zoom-out").disabled = this.#shown === this.#whole;
    placeBand(byId("band"), this.#selected(), this.#shown);
    // Tracks show the whole stretch in sight, so a drag need not wait for them.
    for (const row of this.#scene.isDraft ? [] : this.#rows) {
      const inputs = row.track.inputsOf?.(this.#scene) ?? [];
      if (!row.drawnFrom?.every((input, index) => input === inputs[index])) {
        const columns = Math.max(this.#ruler.clientWidth, 1);
        const picture = row.track.draw(this.#shown, columns, this.#scene);
        row.plot.draw(this.#shown, picture);
        row.note.textContent = picture.note ?? "";
        row.drawnFrom = inputs;
      }
    }
  }

  #spotOf(event: MouseEvent): Spot {
    return spotOf(event, this.#ruler, this.#shown);
  }

  #trackUnder({ target, clientX }: MouseEvent): Track | undefined {
    const isOnName = clientX < this.#ruler.getBoundingClientRect().left;
    const row = this.#rows.find(({ element }) => element.contains(target as Node));
    return isOnName ? undefined : row?.track;
  }

  #describe(event: MouseEvent): Node[] | undefined {
    const spot = this.#spotOf(event);
    const [heading, ...lines] = this.#trackUnder(event)?.describe?.(spot) ?? [];
    return heading === undefined
      ? undefined
      : [
          element("strong", "", heading),
          ...lines.map((line) => element("div", "", line)),
          element("div", "note", `at ${formatMoment(spot.ms)}`),
        ];
  }

  /** A range narrows a label, but replaces a frame. */
  #onDrag(range: Range, isDone: boolean): void {
    const { selection } = this.#scene.state;
    const label = this.#trace.rounds.selectedIn(selection) ? undefined : selection.label;
    const moved = range === selection.range ? selection : { range, label };
    this.#update({ selection: moved }, isDone ? "step" : "draft");
  }

  #onClick(event: MouseEvent): void {
    const { state } = this.#scene;
    const change = this.#trackUnder(event)?.pick?.(this.#spotOf(event), state);
    if (change !== undefined || !isEverything(state.selection)) {
      this.#update(change ?? { selection: EVERYTHING }, "step");
    }
  }

  /** With Ctrl, as a pinch also has, the wheel zooms about the pointer. Sideways it pans. */
  #onWheel(event: WheelEvent): void {
    const length = lengthOf(this.#shown);
    const middleMs = this.#shown.fromMs + length / 2;
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      const factor = 2 ** (event.deltaY / WHEEL_PIXELS_TO_DOUBLE);
      const { ms } = this.#spotOf(event);
      this.#look(ms + (middleMs - ms) * factor, length * factor);
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      this.#look(middleMs + (length * sideways) / this.#ruler.clientWidth, length);
    } else {
      return;
    }
    event.preventDefault();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      this.#step(event.key === "ArrowLeft" ? -1 : 1, event.shiftKey);
    } else if (event.key === "+" || event.key === "=") {
      this.#zoomIn();
    } else if (event.key === "-") {
      this.#look((this.#shown.fromMs + this.#shown.toMs) / 2, 2 * lengthOf(this.#shown));
    } else {
      return;
    }
    event.preventDefault();
  }

  /** To the next frame, or slow frame. Without frames, to the next stretch of the same length. */
  #step(direction: 1 | -1, toSlow: boolean): void {
    const { rounds } = this.#trace;
    const { fromMs: firstMs } = this.#shown;
    const selected = this.#selected();
    if (rounds.all.length === 0) {
      const ms = selected ? lengthOf(selected) : lengthOf(this.#shown) / 10;
      const fromMs = selected ? selected.fromMs + direction * ms : firstMs;
      if (fromMs + ms > this.#whole.fromMs && fromMs < this.#whole.toMs) {
        this.#onDrag({ fromMs, toMs: fromMs + ms }, true);
      }
      return;
    }
    const ahead = rounds.all.filter(
      (round) =>
        (!selected || direction * (round.fromMs - selected.fromMs) > 0) &&
        (!toSlow || rounds.slow.has(round)),
    );
    const next = ahead.at(direction > 0 ? 0 : -1);
    if (next !== undefined) {
      this.#update(this.#trace.stateOfRound(next), "step");
    }
  }
}

function lengthOf({ fromMs, toMs }: Range): number {
  return toMs - fromMs;
}

/** The stretch that has samples, or in a trace of counters alone, the one that has values. */
function wholeOf({ time }: Trace, { counters }: PageHistory): Range {
  const moments =
    time.count > 0 ? [time.extent.fromMs, time.extent.toMs] : counters.flatMap(({ atMs }) => atMs);
  const toMs = maxOf(moments);
  const fromMs = moments.reduce((min, ms) => Math.min(min, ms), toMs);
  return { fromMs, toMs: Math.max(toMs, fromMs + SHORTEST_VIEW_MS) };
}

function tracksOf(trace: Trace, history: PageHistory, whole: Range): Track[] {
  const { marks, collections, counters } = history;
  const { live, allocations } = trace.data.measures;
  const hasSamples = trace.time.count > 0;
  // The app's own come before the runtime's, which have units.
  const ownFirst = counters.toSorted((a, b) => Number("unit" in a) - Number("unit" in b));
  return [
    trace.rounds.all.length > 0 && samples.roundTrack(trace),
    hasSamples && samples.activityTrack(trace),
    hasSamples && samples.functionTrack(trace),
    marks.length > 0 && events.markTrack(marks, whole),
    ...samples.labelTracks(trace),
    live !== undefined && events.survivorTrack(trace.measure("live")),
    collections.length > 0 && events.heapTrack(collections),
    ...ownFirst.slice(0, MAX_COUNTER_TRACKS).map((series) => events.counterTrack(series, whole)),
    allocations !== undefined && events.allocationTrack(trace.measure("allocations")),
  ].filter((track) => track !== false);
}

function rowOf(track: Track): Row {
  const note = element("span", "note");
  const heading = element("div", "track-name", element("span", "", track.name), note);
  heading.title = track.name;
  const host = element("div", "plot");
  host.style.height = `${track.heightPixels}px`;
  const row = element("div", "track", heading, host);
  row.dataset.track = track.name;
  return { track, element: row, note, plot: new Plot(host) };
}
