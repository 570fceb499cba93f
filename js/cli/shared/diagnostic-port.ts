import { InvalidArgumentError } from "commander";
import { isUrl } from "../../record/diagnostics/websocket.js";
import type { DiagnosticsOptions } from "../../record/sessions/types.js";

const TAGS = ["connect", "listen", "suspend", "nosuspend"];

export type DiagnosticPort = Exclude<DiagnosticsOptions, true>;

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
