import { spawn } from "node:child_process";
import type { Command } from "commander";
import { servePage } from "../../analysis/viewer/server.js";
import { describeSystemError, UserError } from "../../base/node/errors.js";
import { addFilterOptions } from "../shared/filter-options.js";
import { parsePort } from "../shared/option-values.js";
import { ExitCode, inform, warn } from "../shared/output.js";
import { warnOfUnusedMaps } from "../shared/source-map-options.js";
import { Traces, TRACES_HELP } from "../shared/traces.js";
import { addPageOptions, type PageOptions, preparePage } from "./page.js";

const ANY_FREE_PORT = 0;
const OPENERS: Partial<Record<NodeJS.Platform, [program: string, ...args: string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

const HELP_FOOTER = `
The page is served to this machine alone, at a secret address, until Ctrl-C.
BROWSER names the program that opens it. To keep or share the page, use
convert --format html.

Examples:
  samplepoint view game.nettrace --source-root scripts
  samplepoint view after.nettrace --baseline before.nettrace`;

interface ViewOptions extends PageOptions {
  readonly port?: number;
  readonly open: boolean;
}

export function addViewCommand(program: Command): void {
  const command = program
    .command("view")
    .description("open a trace as a timeline and a flame graph in the browser")
    .argument("<trace...>", TRACES_HELP)
    .option("--port <port>", "where to listen (default: any free port)", parsePort)
    .option("--no-open", "only print the address")
    .option("--allocations", "open on allocations rather than time");
  addPageOptions(addFilterOptions(command)).addHelpText("after", HELP_FOOTER).action(view);
}

async function view(paths: string[], options: ViewOptions): Promise<void> {
  const { port = ANY_FREE_PORT } = options;
  const makePage = await preparePage(new Traces(paths), { sources: true, ...options });
  warnOfUnusedMaps(options);
  let html = "";
  const url = await servePage(() => html, port).catch((error: unknown) => {
    throw new UserError(`cannot listen on port ${port}: ${describeSystemError(error)}`);
  });
  process.once("SIGINT", () => process.exit(ExitCode.interrupted));
  console.log(url);
  inform("serving the page until Ctrl-C");
  if (options.open) {
    openInBrowser(url);
  }
  // While the browser starts. Its request waits, since this does not yield.
  html = makePage();
  // The command is not over, and tidying up after it would keep the browser waiting.
  await new Promise(() => undefined);
}

function openInBrowser(url: string): void {
  const { BROWSER } = process.env;
  const [program, ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? ["xdg-open"]);
  const giveUp = (): void => warn(`${program} could not open a browser; open ${url} yourself`);
  // Detached, so that Ctrl-C here does not close the browser.
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", giveUp)
    .on("exit", (code) => code !== 0 && giveUp());
}
