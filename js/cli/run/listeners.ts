import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import type { Addon } from "../../listeners/addon.js";
import type { ListenedModule } from "../../listeners/code-listener.js";
import type { CoreSessions } from "../../record/sessions/core-sessions.js";
import { printable } from "../../base/text.js";
import { UserError } from "../../base/node/errors.js";
import { warn } from "../shared/output.js";
import type { RunOutput } from "./outputs.js";

export const LISTENERS = ["perf-map", "jitdump", "gdb", "vtune", "oprofile"];

/** perf looks nowhere else, whatever TMPDIR says. */
const PERF_MAP_FOLDER = "/tmp";

export interface ListenerOptions {
  readonly listeners?: readonly string[];
  readonly jitdumpFolder?: string;
  /** The listeners are what the run is for, so that their failure is our error. */
  readonly needsListeners?: boolean;
}

/** The option may be given several times. */
export function parseListeners(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (!names.every((name) => LISTENERS.includes(name))) {
    throw new InvalidArgumentError(`Choose from ${LISTENERS.join(",")}.`);
  }
  return [...new Set([...earlier, ...names])];
}

function folderFor(name: string, { jitdumpFolder }: ListenerOptions): string {
  return name === "jitdump"
    ? resolve(jitdumpFolder ?? process.env.JITDUMPDIR ?? ".")
    : PERF_MAP_FOLDER;
}

/** Undefined, after a warning, if no listener can start. */
async function startAddon(
  names: readonly string[],
  options: ListenerOptions,
): Promise<Addon | undefined> {
  const { loadAddon } = await import("../../listeners/addon.js");
  try {
    const addon = loadAddon({ wantsIntelApi: names.includes("vtune") });
    return addon.start(names.flatMap((name) => [name, folderFor(name, options)]))
      ? addon
      : undefined;
  } catch (error) {
    if (!(error instanceof UserError)) {
      throw error;
    }
    warn(`the listeners are off: ${printable(error.message)}`);
    return undefined;
  }
}

/** Starts the listeners that `options` ask for, if any. The script runs even if they cannot. */
export async function startListeners(
  module: ListenedModule,
  sessions: CoreSessions | undefined,
  options: ListenerOptions,
): Promise<RunOutput[]> {
  const addon = options.listeners && (await startAddon(options.listeners, options));
  if (addon === undefined) {
    if (options.needsListeners) {
      throw new UserError("the script was not run, since perf could not name its functions");
    }
    return [];
  }

  const { CodeListener } = await import("../../listeners/code-listener.js");
  const listener = new CodeListener(addon, sessions, (error) =>
    warn(`the listeners get no more Lua lines: ${printable(String(error))}`),
  );
  module.codeListener = listener;
  const finish = (): boolean => {
    listener.stop();
    return addon.stop() || !options.needsListeners;
  };
  return [{ finish }];
}
