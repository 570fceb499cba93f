import { basename } from "node:path";
import { DOTNET_TRACE_VERSION, dotnetTraceFolder } from "../locations.js";
import { type Source, obtain } from "../sources/obtain.js";
import { describeError, report } from "../support/messages.js";
import { findProgram, run } from "../support/programs.js";

const NUGET: Source<string> = {
  name: "NuGet",
  async install(folder) {
    const tool = ["dotnet-trace", "--version", DOTNET_TRACE_VERSION];
    const env = { ...process.env, DOTNET_NOLOGO: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" };
    await run("dotnet", ["tool", "install", "--tool-path", folder, ...tool], { env });
    return folder;
  },
};

/** Never fails: the tests that need dotnet-trace decide whether they may be skipped. */
export async function installDotnetTraceIfPossible(): Promise<void> {
  if (findProgram("dotnet") === undefined) {
    return;
  }
  try {
    await obtain({
      title: "dotnet-trace",
      cacheName: basename(dotnetTraceFolder()),
      sources: [NUGET],
      advice: "The tests that need it look on the PATH instead",
    });
  } catch (error) {
    report(describeError(error));
  }
}
