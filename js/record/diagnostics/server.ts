import type { ProfilerModule } from "../module/exports.js";
import type { Lifeline } from "../module/lifeline.js";
import { spareStack } from "../module/stack.js";
import type { Diagnostics } from "../sessions/types.js";
import { Clients, type DiagnosticsModule, type Entrance } from "./clients.js";
import { createIdentity } from "./identity.js";
import type { Port, Transport } from "./transport.js";

/** How far a tool lags behind the program. */
const FLUSH_EVERY_MS = 100;
/** A script that is about to overflow the engine's stack must not be pushed over the edge. */
const STACK_TO_SERVE_BYTES = 48 * 1024;
const NEVER_MS = 2 ** 31 - 1;

interface OpenPort extends Entrance {
  port?: Port;
}

/** Serves .NET's tools for one module. The protocol itself is in src/core/diagnostics. */
export class DiagnosticServer {
  readonly #module: DiagnosticsModule;
  readonly #identity = createIdentity();
  readonly #clients: Clients;
  #ports: readonly OpenPort[] = [];
  #flusher: ReturnType<typeof setInterval> | undefined;
  #nextFlush = 0;

  /** `commandLine` is what tools call the process. */
  constructor(module: ProfilerModule, lifeline: Lifeline, commandLine: string) {
    this.#module = module as DiagnosticsModule;
    this.#clients = new Clients(this.#module, lifeline, this.#identity, commandLine, this.poll);
    lifeline.onDeath(() => this.close());
  }

  /** With `suspend` it waits, and keeps Node alive, until a tool resumes the program. */
  async open(
    transport: Transport,
    suspend: boolean,
    onSuspended?: () => void,
  ): Promise<Diagnostics> {
    const opened: OpenPort = { resume: () => undefined };
    const resumed = new Promise<void>((resolve) => (opened.resume = resolve));
    const close = (): void => this.#closePort(opened);

    this.#setPorts([...this.#ports, opened]);
    try {
      opened.port = await transport({
        greeting: this.#identity.greeting,
        accept: (connection) => this.#clients.accept(connection, opened),
        close,
      });
    } finally {
      if (opened.port === undefined || !this.#ports.includes(opened)) {
        close(); // it failed, or the server was closed meanwhile
      }
    }
    if (suspend) {
      const keepAlive = setInterval(() => undefined, NEVER_MS);
      onSuspended?.();
      await resumed;
      clearInterval(keepAlive);
    }
    return { close };
  }

  /** Closes every port. */
  close(): void {
    for (const opened of this.#ports) {
      this.#closePort(opened);
    }
  }

  /** Does what the event loop would, in the middle of a script. Mostly there is nothing to do. */
  readonly poll = (): void => {
    const isFlushDue = this.#clients.count > 0 && performance.now() >= this.#nextFlush;
    if ((isFlushDue || this.#ports.some(hasMail)) && this.#canServeNow()) {
      for (const { port } of this.#ports) {
        port?.deliver?.();
      }
      if (isFlushDue) {
        this.#flush();
      }
    }
  };

  #canServeNow(): boolean {
    return !this.#clients.isInCore && spareStack(STACK_TO_SERVE_BYTES) >= STACK_TO_SERVE_BYTES;
  }

  #flush(): void {
    this.#nextFlush = performance.now() + FLUSH_EVERY_MS;
    this.#clients.flush();
  }

  #closePort(opened: OpenPort): void {
    if (this.#clients.isInCore) {
      queueMicrotask(() => this.#closePort(opened));
      return;
    }
    const { port } = opened;
    opened.port = undefined;
    this.#setPorts(this.#ports.filter((other) => other !== opened));
    this.#clients.dismiss(opened);
    port?.close();
    opened.resume();
  }

  #setPorts(ports: readonly OpenPort[]): void {
    this.#ports = ports;
    this.#module._sp_js_set_polling(ports.length > 0);
    clearInterval(this.#flusher);
    if (ports.length > 0) {
      this.#flusher = setInterval(() => this.#flush(), FLUSH_EVERY_MS);
      (this.#flusher as { unref?: () => void }).unref?.();
    }
  }
}

function hasMail({ port }: OpenPort): boolean {
  return port?.hasMail?.() === true;
}
