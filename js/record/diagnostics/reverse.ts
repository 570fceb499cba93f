// The mode in which the tool listens, and we dial it.
import {
  type Connection,
  type ConnectionListener,
  MAX_CONNECTIONS,
  type Port,
  type TransportHost,
} from "./transport.js";

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;
/** A closed connection still counts for this long, which paces a peer that sends only rubbish. */
const COOLING_MS = 1000;

export interface DialListener extends ConnectionListener {
  onOpen(): void;
}

/** Starts to connect, and tells `listener` later. A failure is an `onClose` with no `onOpen`. */
export type Dial = (listener: DialListener) => Connection;

/** With a timer that keeps no process alive. */
function after(milliseconds: number, work: () => void): ReturnType<typeof setTimeout> {
  const timer = setTimeout(work, milliseconds);
  (timer as { unref?: () => void }).unref?.();
  return timer;
}

/** Keeps one greeted connection waiting at the tool, since each command uses one up. */
export function keepDialling(dial: Dial, host: Omit<TransportHost, "close">): Port {
  let waiting: Connection | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let retryMs = FIRST_RETRY_MS;
  const used = new Set<Connection>();

  function dialNext(): void {
    if (used.size >= MAX_CONNECTIONS) {
      waiting = undefined;
      dialLater();
      return;
    }
    let accepted: ConnectionListener | undefined;
    const connection = dial({
      onOpen() {
        connection.send(host.greeting.slice());
      },
      onData(bytes) {
        if (waiting === connection) {
          used.add(connection);
          retryMs = FIRST_RETRY_MS;
          dialNext();
          accepted = host.accept(connection);
        }
        accepted?.onData(bytes);
      },
      onClose() {
        if (accepted !== undefined) {
          accepted.onClose();
          after(COOLING_MS, () => used.delete(connection));
        } else if (waiting === connection) {
          hangUp();
          dialLater();
        }
      },
    });
    waiting = connection;
  }

  function dialLater(): void {
    retry = after(retryMs, dialNext);
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  }

  function hangUp(): void {
    const connection = waiting;
    waiting = undefined;
    clearTimeout(retry);
    connection?.close();
  }

  dialNext();
  return { close: hangUp };
}
