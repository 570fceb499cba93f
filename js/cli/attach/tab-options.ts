// What `bridge` and `collect --tab` have in common.
import { type Command, InvalidArgumentError } from "commander";
import { normalOrigin } from "../../attach/bridge/origins.js";
import type { TabServer } from "../../attach/bridge/tab-server.js";
import { describeSystemError, UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import { parsePort } from "../shared/option-values.js";
import { inform, warn } from "../shared/output.js";

/** The same as dotnet-dsrouter's. */
const DEFAULT_PORT = 8088;
const MOST_REFUSALS_SHOWN = 20;

export interface TabOptions {
  readonly port?: number;
  readonly allowOrigin?: string[];
}

function addOrigin(text: string, origins: string[] = []): string[] {
  const origin = normalOrigin(text);
  if (origin === undefined) {
    throw new InvalidArgumentError(
      "It must be one origin with no path, as in https://example.com.",
    );
  }
  return [...origins, origin];
}

export function addTabOptions(command: Command): Command {
  return command
    .option("--port <port>", `where pages connect (default: ${DEFAULT_PORT})`, parsePort)
    .option("--allow-origin <origin>", "also accept pages from here; repeatable", addOrigin);
}

/** A page that is refused keeps trying, so each origin is named once. */
function refusalReporter(): (origin: string) => void {
  const shown = new Set<string>();
  return (origin) => {
    if (!shown.has(origin) && shown.size < MOST_REFUSALS_SHOWN) {
      shown.add(origin);
      warn(`refused a page from ${printable(origin)}; if it is yours, list it with --allow-origin`);
    }
  };
}

/** Tells the user of each page that comes, goes or is refused. */
export async function openTabServer(options: TabOptions): Promise<TabServer> {
  const { port = DEFAULT_PORT, allowOrigin: allowedOrigins = [] } = options;
  // Loaded late, so that other commands do not wait for the WebSocket library.
  const { listenForTabs } = await import("../../attach/bridge/tab-server.js");
  return listenForTabs({
    port,
    allowedOrigins,
    onRefusal: refusalReporter(),
    onArrival: (origin) => inform(`a page connected from ${origin}`),
    onDeparture: (origin) => inform(`a page from ${origin} left`),
  }).catch((error: unknown) => {
    throw new UserError(`cannot listen on port ${port}: ${describeSystemError(error)}`);
  });
}
