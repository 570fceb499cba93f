import type { Command } from "commander";
import { PyroscopeError } from "../../analysis/pyroscope/post.js";
import { PUSH_READ_OPTIONS, Pusher } from "../../analysis/pyroscope/pusher.js";
import { UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import { traceWarnings } from "../../trace/query/health.js";
import { addFilterOptions, type FilterOptions, readOptionsOf } from "../shared/filter-options.js";
import { loadProfile, traceFilesOf } from "../shared/load-profile.js";
import { ExitCode, inform, warn } from "../shared/output.js";
import { countOf } from "../shared/report-parts.js";

/** These refuse one trace. Any other failure may well await all the rest. */
const STATUSES_OF_A_BAD_TRACE = [400, 413, 422];
const MAX_SERVER_FAILURES_IN_A_ROW = 5;

const HELP_FOOTER = `
Credentials are best kept off the command line, in the environment:
  PYROSCOPE_BASIC_AUTH_USER and PYROSCOPE_BASIC_AUTH_PASSWORD, or
  PYROSCOPE_AUTH_TOKEN; and PYROSCOPE_TENANT_ID

Example:
  samplepoint push traces --url http://localhost:4040 --service game --tag release=1.2`;

interface PushOptions extends FilterOptions {
  readonly url: string;
  readonly service: string;
  readonly tag?: readonly string[];
  readonly header?: readonly string[];
}

export function addPushCommand(program: Command): void {
  const collect = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];
  const command = program
    .command("push")
    .description("send traces to a Pyroscope server")
    .usage("<trace...> --url <url> --service <name> [options]")
    .argument("<trace...>", ".nettrace files, gzipped or not, or folders of them")
    .requiredOption("--url <url>", "the server, such as http://localhost:4040")
    .requiredOption("--service <name>", "the name to file them under")
    .option("--tag <key=value>", "a label to add to all of them (repeatable)", collect)
    .option("-H, --header <name: value>", "an HTTP header to send (repeatable)", collect);
  addFilterOptions(command).addHelpText("after", HELP_FOOTER).action(push);
}

async function push(paths: string[], options: PushOptions): Promise<void> {
  const pusher = pusherFor(options);
  const files = traceFilesOf(paths);
  const tally = { pushed: 0, empty: 0, failed: 0 };
  let serverFailures = 0;

  for (const file of files) {
    try {
      const hasSentAny = await pushFile(pusher, file, options, files.length > 1);
      tally[hasSentAny ? "pushed" : "empty"]++;
      serverFailures = hasSentAny ? 0 : serverFailures;
    } catch (error) {
      if (error instanceof PyroscopeError) {
        inform(`cannot push ${file}: ${error.message}`);
        serverFailures = STATUSES_OF_A_BAD_TRACE.includes(error.status ?? 0)
          ? 0
          : serverFailures + 1;
      } else if (error instanceof UserError) {
        inform(error.message);
      } else {
        throw error;
      }
      tally.failed++;
      process.exitCode = ExitCode.ourError;
    }
    if (serverFailures === MAX_SERVER_FAILURES_IN_A_ROW) {
      break;
    }
  }
  if (files.length > 1 || tally.failed === 0) {
    inform(summaryOf(tally, files.length));
  }
}

/** Pairs are split here, since commander would print one that it refuses, credentials and all. */
function pusherFor({ url, service, tag = [], header = [] }: PushOptions): Pusher {
  const tags = pairsIn(tag, "=", "--tag must be KEY=VALUE, as in release=1.2");
  const headers = pairsIn(header, ":", '--header must be "NAME: VALUE", in quotes');
  try {
    return new Pusher({ url, service, labels: Object.fromEntries(tags), headers }, process.env);
  } catch (error) {
    throw error instanceof TypeError || error instanceof RangeError
      ? new UserError(error.message)
      : error;
  }
}

function pairsIn(texts: readonly string[], separator: string, rule: string): [string, string][] {
  return texts.map((text) => {
    const at = text.indexOf(separator);
    const value = text.slice(at + 1);
    if (at < 1 || value.trim() === "") {
      throw new UserError(rule);
    }
    return [text.slice(0, at), value];
  });
}

/** Returns whether the trace had anything to send. */
async function pushFile(
  pusher: Pusher,
  file: string,
  options: FilterOptions,
  isOneOfMany: boolean,
): Promise<boolean> {
  const readOptions = { ...readOptionsOf(file, options), ...PUSH_READ_OPTIONS, isOneOfMany };
  const profile = await loadProfile(file, readOptions);
  const hasSentAny = profile.mismatch === null && (await pusher.push(profile)) > 0;
  for (const warning of hasSentAny ? traceWarnings(profile) : []) {
    warn(`${printable(file)}: ${warning}`);
  }
  return hasSentAny;
}

function summaryOf(
  { pushed, empty, failed }: Record<"pushed" | "empty" | "failed", number>,
  files: number,
): string {
  const untried = files - pushed - empty - failed;
  return [
    `pushed ${pushed} of ${countOf(files, "trace")}`,
    empty > 0 && `${empty} had nothing but [idle], or nothing that the filter keeps`,
    failed > 0 && `${failed} failed`,
    untried > 0 && `${untried} not tried, since the server keeps failing`,
  ]
    .filter(Boolean)
    .join("; ");
}
