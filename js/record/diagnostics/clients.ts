import { memoryOf, type ProfilerModule } from "../module/exports.js";
import type { Lifeline } from "../module/lifeline.js";
import type { Identity } from "./identity.js";
import { type Connection, type ConnectionListener, MAX_MESSAGE_BYTES } from "./transport.js";

/** What src/hosts/emscripten/profiler.js calls; see src/core/diagnostics/server.h. None of it may throw. */
interface ServerImports {
  poll(): void;
  send(connection: number, pointer: number, size: number, mayRefuse: boolean): boolean;
  close(connection: number): void;
  resume(connection: number): void;
}

/** What src/hosts/emscripten/diagnostics.c adds to every module that has the profiler. */
export interface DiagnosticsModule extends ProfilerModule {
  _sp_js_set_polling(isWanted: boolean): void;
  _sp_js_connect(pid: number, cookie: number, commandLine: number): number;
  _sp_js_receive(connection: number, bytes: number, size: number): void;
  _sp_js_flush_connection(connection: number): void;
  _sp_js_disconnect(connection: number): void;
  samplepointServer?: ServerImports;
}

/** With this much on its way to a tool, a session keeps 256 KiB more, and then drops events. */
const MAX_BUFFERED_BYTES = 1024 * 1024;

/** The port by which a client came. */
export interface Entrance {
  resume(): void;
}

interface Client {
  readonly connection: Connection;
  readonly entrance: Entrance;
}

/** Pairs the connections of transports with those of the C core, by their addresses. */
export class Clients {
  readonly #module: DiagnosticsModule;
  readonly #lifeline: Lifeline;
  readonly #identity: Identity;
  readonly #commandLine: Uint8Array;
  readonly #clients = new Map<number, Client>();
  /** The cookie and then the command line, in the module's memory. */
  #description = 0;
  #isInCore = false;

  constructor(
    module: DiagnosticsModule,
    lifeline: Lifeline,
    identity: Identity,
    commandLine: string,
    poll: () => void,
  ) {
    this.#module = module;
    this.#lifeline = lifeline;
    this.#identity = identity;
    this.#commandLine = new TextEncoder().encode(`${commandLine}\0`);
    module.samplepointServer = {
      poll,
      send: (address, pointer, size, mayRefuse) => this.#send(address, pointer, size, mayRefuse),
      close: (address) => this.#forget(address),
      resume: (address) => this.#clients.get(address)?.entrance.resume(),
    };
  }

  get count(): number {
    return this.#clients.size;
  }

  /** A call into the core can run another session's sink, from which nothing here may be used. */
  get isInCore(): boolean {
    return this.#isInCore && !this.#lifeline.isDead;
  }

  accept(connection: Connection, entrance: Entrance): ConnectionListener {
    const address = this.#enter(() => this.#connect()) ?? 0;
    const client = { connection, entrance };
    if (address === 0) {
      connection.close();
    } else {
      this.#clients.set(address, client);
    }
    // Once it is closed, the address may be another's.
    const isOpen = (): boolean => this.#clients.get(address) === client;
    return {
      onData: (bytes) => {
        if (isOpen()) {
          this.#enter(() => this.#receive(address, bytes.subarray(0, MAX_MESSAGE_BYTES)));
        }
      },
      onClose: () => {
        if (isOpen()) {
          this.#disconnect(address);
        }
      },
    };
  }

  flush(): void {
    for (const address of this.#clients.keys()) {
      this.#enter(() => this.#module._sp_js_flush_connection(address));
    }
  }

  /** Ends their traces, and closes their connections. */
  dismiss(entrance: Entrance): void {
    for (const [address, client] of this.#clients) {
      if (client.entrance === entrance) {
        this.#disconnect(address);
      }
    }
  }

  #connect(): number {
    const { pid, cookie } = this.#identity;
    this.#description ||= this.#copyIn(Uint8Array.from([...cookie, ...this.#commandLine]));
    const description = this.#description;
    return (
      description && this.#module._sp_js_connect(pid, description, description + cookie.length)
    );
  }

  #receive(address: number, bytes: Uint8Array): void {
    const pointer = this.#copyIn(bytes);
    if (pointer === 0) {
      this.#module._sp_js_disconnect(address);
    } else {
      this.#module._sp_js_receive(address, pointer, bytes.length);
      this.#module._sp_js_free(pointer);
    }
  }

  /** Returns 0 if there is no memory, which must cost the tool and not the script. */
  #copyIn(bytes: Uint8Array): number {
    const memory = memoryOf(this.#module);
    const pointer = memory._malloc(bytes.length);
    if (pointer !== 0) {
      memory.HEAPU8.set(bytes, pointer);
    }
    return pointer;
  }

  #send(address: number, pointer: number, size: number, mayRefuse: boolean): boolean {
    const connection = this.#clients.get(address)?.connection;
    if (connection === undefined || (mayRefuse && connection.bufferedAmount > MAX_BUFFERED_BYTES)) {
      return false;
    }
    connection.send(this.#module.samplepointHeap().slice(pointer, pointer + size));
    return true;
  }

  #disconnect(address: number): void {
    this.#enter(() => this.#module._sp_js_disconnect(address));
    if (this.#lifeline.isDead) {
      this.#module._sp_js_interrupt(); // ends the traces, if the death has not been announced yet
      this.#forget(address);
    }
  }

  #forget(address: number): void {
    const client = this.#clients.get(address);
    this.#clients.delete(address);
    client?.connection.close();
  }

  /** An attached module may have crashed unseen. If so it dies here, which closes the server. */
  #enter<Result>(call: () => Result): Result | undefined {
    if (this.#lifeline.isDead) {
      return undefined;
    }
    this.#isInCore = true;
    try {
      return this.#lifeline.enter(call);
    } catch (error) {
      if (this.#lifeline.isRunning) {
        throw error;
      }
      console.warn("samplepoint: the module has crashed, so tools can no longer attach:", error);
      return undefined;
    } finally {
      this.#isInCore = false;
    }
  }
}
