import { checkOptionNames } from "../../base/options.js";
import type { Build } from "../../record/module/emscripten.js";
import { ModuleProfiler } from "../../record/profiler.js";
import {
  checkModule,
  checkName,
  finishLoading,
  type Guest,
  isSource,
  loadGuest,
} from "../shared/guest.js";
import { isPlain } from "../shared/objects.js";
import type { GuestStatus } from "../shared/status.js";
import type { RunOptions } from "../shared/types.js";
import { Bridge } from "./bridge.js";
import { QuickJSError } from "./errors.js";
import { GLOBALS, Kind, type QuickJSModule, type Slot } from "./exports.js";
import type { Slots } from "./slots.js";
import type { QuickJS, QuickJSModuleSource, QuickJSOptions, QuickJSSource } from "./types.js";

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** Bytes stay as they are, so that their hash is that of their file. */
function pushSource(slots: Slots, source: QuickJSSource): Slot {
  if (typeof source === "string") {
    return slots.pushString(source);
  }
  const terminated = new Uint8Array(source.length + 1);
  terminated.set(source);
  return slots.pushBuffer(terminated);
}

/** Tells unnamed sources apart, and gives away none of their text. */
function defaultName(source: QuickJSSource): string {
  const text = typeof source === "string" ? source : new TextDecoder().decode(source);
  let hash = FNV_OFFSET;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  }
  return `[string ${(hash >>> 0).toString(16).padStart(8, "0")}]`;
}

class QuickJSState implements QuickJS {
  readonly profiler: ModuleProfiler;
  readonly #status: GuestStatus;
  readonly #bridge: Bridge;

  constructor(guest: Guest<QuickJSModule>) {
    const { status, profiler } = guest;
    this.profiler = profiler;
    this.#status = status;
    this.#bridge = new Bridge(guest);
    status.lifeline.onDeath(() => this.#bridge.border.promises.abandonAll());
  }

  run(source: QuickJSSource, options: RunOptions = {}): unknown {
    checkOptionNames(options, ["name"]);
    if (!isSource(source)) {
      throw new TypeError(`source must be a string or a Uint8Array, not ${typeof source}`);
    }
    return this.#bridge.use(({ slots, toHost }) => {
      const sourceSlot = pushSource(slots, source);
      const nameSlot = slots.pushString(checkName(options.name ?? defaultName(source)));
      const result = slots.size;
      const last = slots.push((module) => module._spq_host_run(sourceSlot, nameSlot));
      return last === result ? toHost.value(result) : this.#exportsAfter(result, last);
    });
  }

  call(name: string, ...args: unknown[]): unknown {
    return this.#bridge.use(({ slots }) => {
      const callee = slots.pushProperty(GLOBALS, checkName(name));
      if (slots.kindAt(callee) !== Kind.Function) {
        throw new QuickJSError(`TypeError: the global '${name}' is not a function`);
      }
      return this.#bridge.callSlot(callee, args);
    });
  }

  getGlobal(name: string): unknown {
    return this.#bridge.use(({ slots, toHost }) =>
      toHost.value(slots.pushProperty(GLOBALS, checkName(name))),
    );
  }

  setGlobal(name: string, value: unknown): void {
    this.#bridge.use(({ slots, toGuest }) => {
      const converted = toGuest.push(value, checkName(name));
      slots.pushString(name);
      slots.pushCopy(converted);
      slots.store(GLOBALS);
    });
  }

  addModule(name: string, source: QuickJSModuleSource): void {
    checkModule(name, source);
    this.#bridge.use(({ slots, toGuest }) => {
      const nameSlot = slots.pushString(checkName(name));
      const definition = isSource(source)
        ? pushSource(slots, source)
        : this.#pushExports(toGuest.push(source, name), isPlain(source));
      slots.perform((module) => module._spq_host_add_module(nameSlot, definition));
    });
  }

  release(value: unknown): void {
    if (this.#status.isOpen) {
      this.#bridge.use(({ references, methods }) =>
        references.release(methods.originalOf(value) ?? (value as object)),
      );
    }
  }

  memoryUsage(): number {
    this.#status.checkOpen();
    return this.#bridge.border.slots.module._spq_host_heap_size();
  }

  /** QuickJS has no finalizers to run, and its memory goes when the instance does. */
  close(): void {
    this.#status.close();
    this.#bridge.border.promises.abandonAll();
    ModuleProfiler.stopAll(this.profiler);
  }

  /** Pushes `{ default: value, ...value }`, or just the first part. */
  #pushExports(value: Slot, hasNamedExports: boolean): Slot {
    const { slots, builtins } = this.#bridge.border;
    const exports = slots.pushSimple(Kind.Record);
    slots.pushString("default");
    slots.pushCopy(value);
    slots.store(exports);
    if (hasNamedExports) {
      slots.pushCopy(exports);
      slots.pushCopy(value);
      slots.call(builtins("Object.assign"), 2);
    }
    return exports;
  }

  #exportsAfter(evaluation: Slot, exports: Slot): unknown {
    const { slots, references, promises, toHost } = this.#bridge.border;
    this.#bridge.runJobs();
    slots.perform((module) => module._spq_host_check_promise(evaluation));
    if (slots.module._spq_host_is_pending(evaluation) === 0) {
      return toHost.value(exports);
    }
    const kept = references.anchor(exports);
    return promises.follow(evaluation, () =>
      this.#bridge.use(() => toHost.value(references.push(kept))),
    );
  }
}

/** `settings` are passed on to the Emscripten module. */
export async function openQuickJS(
  build: Build,
  options: QuickJSOptions,
  settings: Record<string, unknown> = {},
): Promise<QuickJS> {
  const guest = await loadGuest<QuickJSModule>("QuickJS", build, options, settings);
  return finishLoading(new QuickJSState(guest), options);
}
