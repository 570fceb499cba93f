// The last moments at which a host is sure to run our code.

/** Node's `process`, which a page lacks. */
const { process: nodeProcess } = globalThis as { process?: Partial<NodeJS.Process> };

/** They share one listener, since Node warns of more than ten. */
const waitingForExit = new Set<() => void>();

/** Each is called only once: the work that it starts would bring the event again, for ever. */
function announceExit(): void {
  for (const listener of [...waitingForExit]) {
    forgetExit(listener);
    listener();
  }
}

function awaitExit(listener: () => void): void {
  if (waitingForExit.size === 0) {
    nodeProcess?.on?.("beforeExit", announceExit);
  }
  waitingForExit.add(listener);
}

function forgetExit(listener: () => void): void {
  waitingForExit.delete(listener);
  if (waitingForExit.size === 0) {
    nodeProcess?.off?.("beforeExit", announceExit);
  }
}

/**
 * Calls `listener` whenever the page is hidden or left, and when Node runs out of work. A Worker of
 * a page is told of neither. Returns a function that ends this.
 */
export function onLeaving(listener: () => void): () => void {
  // A phone may end a hidden page with no further event.
  const ifHidden = (): void => {
    if (document.visibilityState === "hidden") {
      listener();
    }
  };
  const host = globalThis as Partial<typeof globalThis>;
  host.document?.addEventListener("visibilitychange", ifHidden);
  host.addEventListener?.("pagehide", listener);
  awaitExit(listener);

  return () => {
    host.document?.removeEventListener("visibilitychange", ifHidden);
    host.removeEventListener?.("pagehide", listener);
    forgetExit(listener);
  };
}
