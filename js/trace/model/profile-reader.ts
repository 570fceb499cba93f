import { AppLog } from "./app-log.js";
import { CallTree, FOLDED_RECURSION } from "./call-tree.js";
import type { CompilationLog } from "./compilation-log.js";
import { type DefinedStack, EventReader, type RawEvent } from "../decode/event-reader.js";
import { decodeFields } from "../decode/fields.js";
import { TraceQueryError } from "../decode/errors.js";
import { FilterState, isEmptyFilter } from "./filter.js";
import { IDLE } from "./frames.js";
import { ticksToMs, type TraceHeader } from "../decode/header.js";
import { HeapLog, objectsOf } from "./heap-log.js";
import { HistoryLog } from "./history-log.js";
import {
  decodeAllocation,
  decodeCensus,
  decodeClockPause,
  decodeCollection,
  decodeCounter,
  decodeCounterTally,
  decodeLabel,
  decodeMarkName,
  decodeMethod,
  decodeMethodSource,
  decodeModule,
  decodeSessionStatus,
  decodeSurvivor,
  decodeWarning,
  type Method,
  type MethodSource,
  publishedCounterOf,
  type SessionStatus,
} from "../decode/known-events.js";
import type { MapFinder } from "./originals.js";
import type { Profile, TraceFilter } from "./profile.js";
import { SampleWeigher, type SampleRules } from "./sample-weigher.js";
import { SurvivorLog } from "./survivor-log.js";
import { StackResolver, SymbolTable } from "./symbols.js";
import { TimelineLog } from "./timeline-log.js";

const HISTORY_ROLES = new Set<RawEvent["type"]["role"]>([
  "allocation",
  "collection",
  "mark",
  "counter",
  "counterTally",
  "publishedCounter",
]);

export interface ReadOptions {
  readonly filter?: TraceFilter;
  /** Whether to leave out the samples of `[idle]`, as a filter would. */
  readonly hidesIdle?: boolean;
  /** Whether to keep every sample, in `Profile.timeline`. */
  readonly timeline?: boolean;
  /** Whether to fill in `Profile.history`, and `Profile.timeline` with its labels. */
  readonly history?: boolean;
  /** Past this many samples and events, the history and the timeline are given up, with a warning. */
  readonly maxHistory?: number;
  /** Whether to fill in `Location.column`. Stacks that differ only in it then take memory each. */
  readonly columns?: boolean;
  /** Whether to fill in `Stack.tags`. Stacks that differ only in them then take memory each. */
  readonly tags?: boolean;
  /** `false` leaves `Profile.live` null, which spares a sum a census for each recording. */
  readonly live?: boolean;
  /** A trace of a sum may well lack what the filter names. It says so in `Profile.mismatch`. */
  readonly isOneOfMany?: boolean;
  /** Without it, code is shown as it ran. */
  readonly sourceMaps?: MapFinder;
  /** Takes the jiterpreter's events, which are otherwise skipped. */
  readonly compilations?: CompilationLog;
  /** Called for what is in the filter's range and is not a sample. `ms` is on the trace's clock. */
  readonly onEvent?: (event: RawEvent, ms: number) => void;
}

/** Builds a profile from a stream. Memory grows with distinct stacks and methods, not samples. */
export class ProfileReader {
  readonly #options: ReadOptions;
  readonly #events = new EventReader(
    (event, header) => this.#addEvent(event, header),
    (record, stack, header) => {
      this.#boundHistory();
      this.#weigher.add(record, stack, this.#rulesOf(header));
    },
  );
  readonly #tree: CallTree;
  readonly #symbols = new SymbolTable();
  readonly #heap = new HeapLog();
  readonly #survivors = new SurvivorLog();
  readonly #app = new AppLog();
  readonly #filter: FilterState;
  readonly #weigher: SampleWeigher;
  #history: HistoryLog | undefined;
  #occurrences = 0;
  #clockPauseMs = 0;
  #status: SessionStatus | undefined;
  #rules: SampleRules | undefined;
  #latestMethod: Method | undefined;

  constructor(options: ReadOptions = {}) {
    this.#options = options;
    this.#tree = new CallTree(options.tags);
    this.#tree.keepsColumns = options.columns ?? false;
    this.#filter = new FilterState(options.filter ?? {}, options.isOneOfMany);
    const { history = false, timeline = false } = options;
    const samples = history || timeline ? new TimelineLog(history) : undefined;
    this.#weigher = new SampleWeigher(this.#tree, this.#filter, samples);
    this.#history = history ? new HistoryLog() : undefined;
  }

  /** Takes the next bytes of the file. Throws a TraceFormatError as soon as they prove wrong. */
  push(chunk: Uint8Array): void {
    this.#events.push(chunk);
  }

  /** Throws a TraceQueryError if the filter matched nothing. */
  finish(): Profile {
    const { header, events, lostEvents, truncated, unreadBytes } = this.#events.finish();
    const { samples, weighedSamples, firstTicks, lastTicks } = this.#weigher;
    const lastMs = samples > 0 ? ticksToMs(lastTicks - firstTicks, header) : Infinity;
    const { filter = {}, hidesIdle, isOneOfMany, live = true } = this.#options;
    const hasPassedAny = weighedSamples + this.#heap.samples + this.#survivors.count > 0;
    const mismatch = this.#filter.mismatch(hasPassedAny, lastMs, hidesIdle) ?? null;
    if (mismatch !== null && !isOneOfMany) {
      throw new TraceQueryError(mismatch);
    }
    this.#app.addWarning({ message: FOLDED_RECURSION, count: this.#tree.foldedStacks });

    const { ticksPerMs, intervalMs } = this.#rulesOf(header);
    const resolver = new StackResolver(this.#tree, this.#symbols, this.#options.sourceMaps);
    resolver.maps.warnings.forEach((message) => this.#app.addWarning({ message, count: 1 }));
    const originMs = samples > 0 ? ticksToMs(firstTicks, header) : 0;
    const intervalBytes = this.#status?.allocationInterval ?? 0;
    const allocations = this.#heap.allocations(resolver, intervalBytes);
    const time = this.#weigher.finish(resolver, ticksPerMs);
    return {
      sum: null,
      events,
      samples: isEmptyFilter(filter) && !hidesIdle ? samples : weighedSamples,
      lostEvents,
      originMs,
      spanMs: samples > 0 ? lastMs : 0,
      startedAt:
        header.startEpochMs === null ? null : header.startEpochMs + this.#clockPauseMs + originMs,
      recording: [header.startEpochMs, header.startTicks, header.processId].join(),
      intervalMs,
      clockStepMs: this.#status?.clockStepMs ?? null,
      callspec: this.#status?.callspec ?? "",
      truncated,
      unreadBytes,
      interrupted: this.#status?.interrupted ?? false,
      filter: isEmptyFilter(filter) ? null : filter,
      mismatch,
      frames: resolver.frames(),
      originals: resolver.maps,
      ...time,
      history: this.#history?.finish(originMs, allocations?.stacks ?? []) ?? null,
      allocations,
      live: live ? this.#survivors.finish(resolver, intervalBytes, originMs) : null,
      collections: this.#heap.collections(),
      marks: this.#app.marks(originMs),
      counters: this.#app.counters(),
      slowFrame: this.#app.slowFrame(time.labels),
      warnings: this.#app.warnings(),
    };
  }

  #rulesOf(header: TraceHeader): SampleRules {
    return (this.#rules ??= {
      ticksPerMs: header.ticksPerSecond / 1000,
      intervalMs: this.#status?.intervalMs ?? header.intervalNs / 1e6,
      clockStepMs: this.#status?.clockStepMs ?? 0,
      weighsStackless: this.#status === undefined,
      isHidden: this.#options.hidesIdle ? (stack) => this.#isIdle(stack) : undefined,
    });
  }

  /** Only our own traces have that frame, and they announce it before its first use. */
  #isIdle(stack: DefinedStack): boolean {
    return stack.depth > 0 && this.#symbols.methodsByStart.get(stack.addressAt(0))?.name === IDLE;
  }

  #addEvent(event: RawEvent, header: TraceHeader): void {
    this.#boundHistory();
    if (this.#weigher.samples === 0) {
      this.#filter.setOrigin(0, this.#rulesOf(header).ticksPerMs);
    }
    const isInRange =
      event.type.role === "mark"
        ? this.#filter.addMark(decodeMarkName(event.payload), event.ticks)
        : this.#filter.isInRange(event.ticks);
    this.#addContext(event, header);
    if (isInRange) {
      this.#occurrences += HISTORY_ROLES.has(event.type.role) ? 1 : 0;
      this.#addOccurrence(event, ticksToMs(event.ticks, header));
    }
  }

  #boundHistory(): void {
    const { maxHistory = Infinity } = this.#options;
    if (this.#history && this.#weigher.weighedSamples + this.#occurrences > maxHistory) {
      this.#history = undefined;
      this.#weigher.dropTimeline();
      const message =
        `there is no timeline, as there are over ${maxHistory} samples and events; ` +
        "--from-ms and --to-ms choose a part that has one";
      this.#app.addWarning({ message, count: 1 });
    }
  }

  /** What holds for the whole trace, whatever the filter. */
  #addContext(event: RawEvent, header: TraceHeader): void {
    switch (event.type.role) {
      case "method":
        this.#latestMethod = decodeMethod(event.payload);
        return this.#symbols.addMethod(this.#latestMethod);
      case "module":
        return this.#symbols.addModule(decodeModule(event.payload));
      case "methodSource":
        return this.#addSource(decodeMethodSource(event.payload));
      case "label":
        return this.#filter.addLabel(decodeLabel(event.payload));
      case "mark":
        return this.#app.noteSlowFrame(decodeMarkName(event.payload));
      case "survivor":
        return this.#addSurvivor(event, header);
      case "census":
        return this.#survivors.endCensus(decodeCensus(event.payload));
      case "clockPause":
        this.#clockPauseMs = decodeClockPause(event.payload);
        return;
      case "warning":
        return this.#app.addWarning(decodeWarning(event.payload));
      case "sessionStatus":
        this.#status = decodeSessionStatus(event.payload);
        this.#rules = undefined;
        return;
      case undefined:
        return this.#options.compilations?.add(event);
    }
  }

  /** It follows its method, and comes before any stack that has it. */
  #addSource(source: MethodSource): void {
    this.#symbols.addSource(source);
    const version = { chunk: this.#latestMethod?.namespace ?? "", sourceHash: source.sourceHash };
    this.#tree.keepsColumns ||= this.#options.sourceMaps?.mayMap(version) ?? false;
  }

  /** A filter applies to the moment at which it was allocated. */
  #addSurvivor({ payload, definedStack }: RawEvent, header: TraceHeader): void {
    const survivor = decodeSurvivor(payload);
    const ticks = Number(survivor.allocatedAt - header.startTicks);
    const labels = this.#filter.matchingLabels;
    if (labels !== undefined && this.#filter.wasInRange(ticks)) {
      const node = this.#tree.nodeOf(definedStack, labels);
      this.#survivors.add({ ...survivor, node, atMs: ticksToMs(ticks, header), labels });
    }
  }

  #addOccurrence(event: RawEvent, ms: number): void {
    this.#options.onEvent?.(event, ms);
    switch (event.type.role) {
      case "allocation":
        return this.#addAllocation(event, ms);
      case "collection": {
        const collection = decodeCollection(event.payload);
        this.#history?.addCollection(collection, ms);
        return this.#heap.addCollection(collection);
      }
      case "mark": {
        const name = decodeMarkName(event.payload);
        this.#history?.addMark(name, ms);
        return this.#app.addMark(name, ms);
      }
      case "counter": {
        const counter = decodeCounter(event.payload);
        this.#history?.addCounter(counter, ms);
        return this.#app.addCounter(counter);
      }
      case "counterTally": {
        const tally = decodeCounterTally(event.payload);
        this.#history?.addCounter({ name: tally.name, value: tally.mean }, ms);
        return this.#app.addCounterTally(tally);
      }
      case "publishedCounter": {
        const counter = publishedCounterOf(decodeFields(event.type, event.payload));
        if (counter !== undefined) {
          this.#history?.addPublishedCounter(counter, ms);
          this.#app.addPublishedCounter(counter);
        }
      }
    }
  }

  #addAllocation({ payload, definedStack }: RawEvent, atMs: number): void {
    const labels = this.#filter.matchingLabels;
    if (labels !== undefined) {
      const allocation = decodeAllocation(payload);
      const index = this.#heap.addAllocation(allocation, this.#tree.nodeOf(definedStack, labels));
      const { bytes } = allocation;
      this.#history?.addAllocation({ atMs, bytes, objects: objectsOf(allocation), labels }, index);
    }
  }
}

/** Reads a trace that is already in memory. Throws a TraceFormatError if it cannot. */
export function readProfile(bytes: Uint8Array, options?: ReadOptions): Profile {
  const reader = new ProfileReader(options);
  reader.push(bytes);
  return reader.finish();
}
