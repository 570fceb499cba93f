import { writeSync } from "node:fs";
import { InvalidArgumentError } from "commander";
import { describeSystemError, UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import { DiagnosticServer } from "../../record/diagnostics/server.js";
import { isUrl } from "../../record/diagnostics/websocket.js";
import type { ProfilerModule } from "../../record/module/exports.js";
import type { Lifeline } from "../../record/module/lifeline.js";
import { openDiagnostics } from "../../record/open-diagnostics.js";
import type { DiagnosticsOptions } from "../../record/sessions/types.js";

const TAGS = ["connect", "listen", "suspend", "nosuspend"];

type DiagnosticPort = Exclude<DiagnosticsOptions, true>;

/** Takes one port as .NET's DOTNET_DiagnosticPorts does, with the same defaults. */
export function parseDiagnosticPort(text: string, previous?: DiagnosticPort): DiagnosticPort {
  const [path = "", ...words] = text.split(",");
  const tags = words.map((word) => word.trim().toLowerCase());
  if (path === "" || !tags.every((tag) => TAGS.includes(tag))) {
    throw new InvalidArgumentError("It must be PATH[,connect|listen][,suspend|nosuspend].");
  }
  if (isUrl(path)) {
    throw new InvalidArgumentError("It must be a socket's path: only pages dial a URL.");
  }
  const has = (tag: string): boolean => tags.includes(tag);
  if ((has("connect") && has("listen")) || (has("suspend") && has("nosuspend"))) {
    throw new InvalidArgumentError("Its words contradict each other.");
  }
  if (previous !== undefined) {
    throw new InvalidArgumentError("Only one port may be given.");
  }
  const suspend = !has("nosuspend");
  return has("listen") ? { listen: path, suspend } : { connect: path, suspend };
}

const STDERR = 2;

export interface DiagnosticsFlags {
  readonly diagnostics?: boolean;
  readonly diagnosticPort?: DiagnosticPort;
}

function isAsked({ diagnostics, diagnosticPort }: DiagnosticsFlags): boolean {
  return diagnostics === true || diagnosticPort !== undefined;
}

/** At once, even from a Worker, whose console waits for the event loop that the script will hold. */
function say(message: string): void {
  try {
    writeSync(STDERR, `samplepoint: ${printable(message)}\n`);
  } catch {
    // Nobody is reading.
  }
}

async function openAll(server: DiagnosticServer, flags: DiagnosticsFlags): Promise<void> {
  const { diagnostics, diagnosticPort: port } = flags;
  if (diagnostics) {
    await openDiagnostics(server, true);
    say(`attach with: dotnet-trace collect -p ${String(process.pid)}`);
  }
  if (port !== undefined) {
    await openDiagnostics(server, port, () => {
      const address = port.listen === undefined ? port.connect : `${port.listen},connect`;
      say(`waiting for: dotnet-trace collect --diagnostic-port ${address}`);
    });
  }
}

/** Lets tools attach if the flags ask for it, and waits for one if they ask for that. */
export async function openPorts(
  module: ProfilerModule,
  lifeline: Lifeline,
  commandLine: string,
  flags: DiagnosticsFlags,
): Promise<DiagnosticServer | undefined> {
  if (!isAsked(flags)) {
    return undefined;
  }
  const server = new DiagnosticServer(module, lifeline, commandLine);
  try {
    await openAll(server, flags);
  } catch (error) {
    throw new UserError(describeSystemError(error));
  }
  return server;
}
