import { once } from "node:events";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";

/** A tab dials again as soon as it gets a command. One that has not after this long is gone. */
const REDIAL_PATIENCE_MS = 3000;

interface Tab {
  /** The same on all of its connections. */
  readonly cookie: string;
  readonly origin: string;
  readonly waiting: Set<Duplex>;
  readonly inUse: Set<Duplex>;
  patience?: NodeJS.Timeout;
}

export interface TabListener {
  onArrival(origin: string): void;
  onDeparture(origin: string): void;
}

/**
 * Hands out the connections that tabs have dialled, one for each command. They are the newest
 * tab's, unless a tool is attached to another: its command to stop has to reach that same tab.
 */
export class Tabs {
  readonly #listener: TabListener;
  /** Oldest first. */
  readonly #tabs = new Map<string, Tab>();
  readonly #takers = new Set<(connection: Duplex) => void>();

  constructor(listener: TabListener) {
    this.#listener = listener;
  }

  /** Returns what to call when the connection has closed. */
  add(cookie: string, origin: string, connection: Duplex): () => void {
    const tab = this.#tabs.get(cookie) ?? this.#admit(cookie, origin);
    clearTimeout(tab.patience);
    tab.waiting.add(connection);
    this.#handOut();
    return () => this.#release(tab, connection);
  }

  /** Waits for a connection, for as long as `signal` allows. */
  take(signal: AbortSignal): Promise<Duplex> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        this.#takers.delete(taker);
        reject(signal.reason as Error);
      };
      const taker = (connection: Duplex): void => {
        signal.removeEventListener("abort", giveUp);
        resolve(connection);
      };
      signal.addEventListener("abort", giveUp, { once: true });
      this.#takers.add(taker);
      this.#handOut();
    });
  }

  #admit(cookie: string, origin: string): Tab {
    const tab: Tab = { cookie, origin, waiting: new Set(), inUse: new Set() };
    this.#tabs.set(cookie, tab);
    this.#listener.onArrival(origin);
    return tab;
  }

  #release(tab: Tab, connection: Duplex): void {
    const wasUnused = tab.waiting.delete(connection);
    tab.inUse.delete(connection);
    if (tab.waiting.size + tab.inUse.size > 0) {
      this.#handOut();
    } else if (wasUnused) {
      this.#forget(tab);
    } else {
      tab.patience = setTimeout(() => this.#forget(tab), REDIAL_PATIENCE_MS).unref();
    }
  }

  #forget(tab: Tab): void {
    this.#tabs.delete(tab.cookie);
    this.#listener.onDeparture(tab.origin);
    this.#handOut();
  }

  #handOut(): void {
    const tabs = [...this.#tabs.values()];
    const tab = tabs.find(({ inUse }) => inUse.size > 0) ?? tabs.at(-1);
    for (const taker of this.#takers) {
      const [connection] = tab?.waiting ?? [];
      if (tab === undefined || connection === undefined) {
        return;
      }
      tab.waiting.delete(connection);
      tab.inUse.add(connection);
      this.#takers.delete(taker);
      taker(connection);
    }
  }
}

/** Joins a tool's connection to one of a tab's. Neither side is read faster than the other takes. */
export async function relay(tool: Socket, tabs: Tabs): Promise<void> {
  const hangUp = new AbortController();
  tool.on("error", () => undefined).once("close", () => hangUp.abort());
  try {
    // A tool may connect only to see that it can, which should not use up a connection.
    const [command] = (await once(tool, "data", { signal: hangUp.signal })) as [Buffer];
    tool.pause();
    const tab = await tabs.take(hangUp.signal);
    tab.once("error", () => tool.destroy());
    tool.once("close", () => tab.destroy());
    tab.write(command);
    tool.pipe(tab).pipe(tool);
  } catch {
    tool.destroy();
  }
}
