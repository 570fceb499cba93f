import { basename } from "node:path";
import { DOTNET_TRACE_VERSION, dotnetTraceFolder } from "../locations.js";
import { type Source, obtain } from "../sources/obtain.js";
import { describeError, report } from "../support/messages.js";
import { findProgram, run } from "../support/programs.js";

const TOOLS = ["dotnet-trace", "dotnet-counters", "dotnet-stack"];

const NUGET: Source<string> = {
  name: "NuGet",
  async install(folder) {
    const env = { ...process.env, DOTNET_NOLOGO: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" };
    const install = ["tool", "install", "--tool-path", folder, "--version", DOTNET_TRACE_VERSION];
    for (const tool of TOOLS) {
      await run("dotnet", [...install, tool], { env });
    }
    return folder;
  },
};

/** Never fails: the tests that need these tools decide whether they may be skipped. */
export async function installDotnetTraceIfPossible(): Promise<void> {
  if (findProgram("dotnet") === undefined) {
    return;
  }
  try {
    await obtain({
      title: TOOLS.join(", "),
      cacheName: basename(dotnetTraceFolder()),
      sources: [NUGET],
      advice: "The tests that need them look on the PATH instead",
    });
  } catch (error) {
    report(describeError(error));
  }
}
