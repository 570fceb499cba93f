import type { CompilationLog } from "./compilation-log.js";
import { EventReader, type RawEvent } from "./event-reader.js";
import { ticksToMs } from "./header.js";
import {
  decodeMethod,
  decodeMethodSource,
  decodeModule,
  decodeSessionStatus,
  roleOf,
  type SessionStatus,
} from "./known-events.js";
import type { Profile } from "./profile.js";
import { SampleWeigher } from "./sample-weigher.js";
import { StackResolver, SymbolTable } from "./symbols.js";

/** Builds a profile from a stream. Memory grows with distinct stacks and methods, not samples. */
export class ProfileReader {
  readonly #events = new EventReader((event) => this.#addEvent(event));
  readonly #weigher = new SampleWeigher();
  readonly #symbols = new SymbolTable();
  readonly #compilations: CompilationLog | undefined;
  #status: SessionStatus | undefined;

  /** The jiterpreter's events go to `compilations`, and without it are skipped. */
  constructor(compilations?: CompilationLog) {
    this.#compilations = compilations;
  }

  /** Takes the next bytes of the file. Throws a TraceFormatError as soon as they prove wrong. */
  push(chunk: Uint8Array): void {
    this.#events.push(chunk);
  }

  finish(): Profile {
    const { header, events, lostEvents, truncated } = this.#events.finish();
    const resolver = new StackResolver(this.#symbols);
    const weights = this.#weigher.weights();
    const totalTicks = weights.reduce((sum, { ticks }) => sum + ticks, 0);
    return {
      events,
      samples: this.#weigher.samples,
      lostEvents,
      durationMs: ticksToMs(totalTicks, header),
      intervalMs: this.#status?.intervalMs ?? header.intervalNs / 1e6,
      clockStepMs: this.#status?.clockStepMs ?? null,
      callspec: this.#status?.callspec ?? "",
      truncated,
      interrupted: this.#status?.interrupted ?? false,
      stacks: weights.map(({ stack, ticks }) => ({
        locations: resolver.resolve(stack),
        ms: ticksToMs(ticks, header),
      })),
    };
  }

  #addEvent(event: RawEvent): void {
    switch (roleOf(event.type)) {
      case "sample":
        this.#weigher.add(event);
        break;
      case "method":
        this.#symbols.addMethod(decodeMethod(event.payload));
        break;
      case "module":
        this.#symbols.addModule(decodeModule(event.payload));
        break;
      case "methodSource":
        this.#symbols.addSource(decodeMethodSource(event.payload));
        break;
      case "sessionStatus":
        this.#status = decodeSessionStatus(event.payload);
        break;
      case undefined:
        this.#compilations?.add(event);
    }
  }
}

/** Reads a trace that is already in memory. Throws a TraceFormatError if it cannot. */
export function readProfile(bytes: Uint8Array, compilations?: CompilationLog): Profile {
  const reader = new ProfileReader(compilations);
  reader.push(bytes);
  return reader.finish();
}
