import { writeSync } from "node:fs";
import { openDiagnostics } from "../../record/open-diagnostics.js";
import { DiagnosticServer } from "../../record/diagnostics/server.js";
import type { Lifeline } from "../../record/module/lifeline.js";
import type { ProfilerModule } from "../../record/module/exports.js";
import { printable } from "../../base/text.js";
import type { DiagnosticPort } from "../shared/diagnostic-port.js";
import { UserError, describeSystemError } from "../../base/node/errors.js";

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
