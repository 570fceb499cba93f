import { checkOptional, checkOptionNames, checkType } from "../base/options.js";
import type { Diagnostics, DiagnosticsOptions } from "./sessions/types.js";
import { nodeProcessId } from "./diagnostics/identity.js";
import type { DiagnosticServer } from "./diagnostics/server.js";
import type { Transport } from "./diagnostics/transport.js";
import { isUrl, isWebSocketUrl, webSocketTransport } from "./diagnostics/websocket.js";

function checkAddress(name: "listen" | "connect", address: string): void {
  if (address === "") {
    throw new RangeError(`${name} must not be empty`);
  }
  if (isUrl(address) && !(name === "connect" && isWebSocketUrl(address))) {
    const expected = name === "connect" ? "a path or a ws:// URL" : "a path";
    throw new RangeError(`${name} must be ${expected}, not ${address}`);
  }
}

function checkOptions(options: DiagnosticsOptions): void {
  if (options === true) {
    return;
  }
  if (typeof options !== "object") {
    throw new TypeError("diagnostics must be true, { listen: path } or { connect: address }");
  }
  checkOptionNames(options, ["listen", "connect", "suspend"]);
  const { listen, connect, suspend } = options as Record<string, unknown>;
  if ((listen === undefined) === (connect === undefined)) {
    throw new TypeError("diagnostics needs either listen or connect");
  }
  const name = listen === undefined ? "connect" : "listen";
  checkType(name, listen ?? connect, "string");
  checkAddress(name, (listen ?? connect) as string);
  checkOptional("suspend", suspend, "boolean");
}

function transportFor(options: DiagnosticsOptions): Transport {
  if (options !== true && options.connect !== undefined && isWebSocketUrl(options.connect)) {
    return webSocketTransport(options.connect);
  }
  return async (host) => {
    if (nodeProcessId() === undefined) {
      throw new Error('a page has no sockets, so it needs diagnostics: { connect: "ws://..." }');
    }
    // Through a variable, so that a bundler for the browser does not try to follow it.
    const specifier = "./diagnostics/node/port.js";
    const { openSocketPort } = (await import(
      /* @vite-ignore */ /* webpackIgnore: true */ specifier
    )) as typeof import("./diagnostics/node/port.js");
    return openSocketPort(options, host);
  };
}

/** `onSuspended` is called once the port is open, if that is not all there is to wait for. */
export function openDiagnostics(
  server: DiagnosticServer,
  options: DiagnosticsOptions,
  onSuspended?: () => void,
): Promise<Diagnostics> {
  checkOptions(options);
  const suspend = options !== true && options.suspend === true;
  return server.open(transportFor(options), suspend, onSuspended);
}
