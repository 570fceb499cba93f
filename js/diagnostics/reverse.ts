// The mode in which the tool listens, and we dial it.
import type { Connection, ConnectionListener, Port, TransportHost } from "./transport.js";

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

export interface DialListener extends ConnectionListener {
  onOpen(): void;
}

/** Starts to connect, and tells `listener` later. A failure is an `onClose` with no `onOpen`. */
export type Dial = (listener: DialListener) => Connection;

/** Keeps one greeted connection waiting at the tool, since each command uses one up. */
export function keepDialling(dial: Dial, host: Omit<TransportHost, "close">): Port {
  let waiting: Connection | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let retryMs = FIRST_RETRY_MS;

  function dialNext(): void {
    let accepted: ConnectionListener | undefined;
    const connection = dial({
      onOpen() {
        connection.send(host.greeting.slice());
      },
      onData(bytes) {
        if (waiting === connection) {
          retryMs = FIRST_RETRY_MS;
          dialNext();
          accepted = host.accept(connection);
        }
        accepted?.onData(bytes);
      },
      onClose() {
        accepted?.onClose();
        if (waiting === connection) {
          hangUp();
          dialLater();
        }
      },
    });
    waiting = connection;
  }

  function dialLater(): void {
    retry = setTimeout(dialNext, retryMs);
    (retry as { unref?: () => void }).unref?.();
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
