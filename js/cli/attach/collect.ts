import { type Command, InvalidArgumentError, Option } from "commander";
import type { Provider } from "../../attach/collect/commands.js";
import { processTarget, socketTarget, type Target } from "../../attach/collect/targets.js";
import { UserError } from "../../base/node/errors.js";
import {
  COUNTER_PROVIDER,
  DEFAULT_ALLOCATION_INTERVAL,
  JITERPRETER_PROVIDER,
  MAX_DURATION_SECONDS,
} from "../../base/options.js";
import { MAX_PID } from "../../record/diagnostics/identity.js";
import { numberOf, parseInterval, wholeNumber } from "../shared/option-values.js";
import { checkOutput, TRACE } from "../shared/output-rules.js";
import { inform } from "../shared/output.js";
import { recordRemotely } from "./collect-session.js";
import { addTabOptions, openTabServer, type TabOptions } from "./tab-options.js";

const MIN_DURATION_SECONDS = 0.01;

const HELP_FOOTER = `
It records until Ctrl-C, the end of --duration or the end of the program.

Examples:
  samplepoint collect -p 4321 --duration 10
  samplepoint collect --tab --counters -o page.nettrace`;

interface CollectOptions extends TargetOptions {
  readonly output: string;
  readonly duration?: number;
  readonly interval: number;
  readonly callspec?: string;
  readonly allocations?: boolean;
  readonly counters?: boolean;
  readonly provider?: string[];
}

function parseCallspec(text: string): string {
  if (text.includes('"')) {
    throw new InvalidArgumentError("It cannot hold a double quote here; write * in its place.");
  }
  return text;
}

function providersOf(options: CollectOptions): Provider[] {
  const samples = {
    name: "Microsoft-DotNETCore-SampleProfiler",
    settings: {
      IntervalMs: options.interval,
      Callspec: options.callspec,
      AllocationIntervalBytes: options.allocations ? DEFAULT_ALLOCATION_INTERVAL : undefined,
    },
  };
  const counters = { name: COUNTER_PROVIDER, settings: { EventCounterIntervalSec: 1 } };
  const others = ["Samplepoint-App", JITERPRETER_PROVIDER, ...(options.provider ?? [])];
  return [samples, ...(options.counters ? [counters] : []), ...others.map((name) => ({ name }))];
}

async function collect(options: CollectOptions): Promise<void> {
  if (options.output === "-") {
    throw new UserError("the trace cannot go to standard output; name a file");
  }
  checkOutput(options.output, TRACE); // before any waiting
  const target = await openTarget(options);
  try {
    const { output: path, duration: seconds } = options;
    process.exitCode = await recordRemotely(target, providersOf(options), { path, seconds });
  } finally {
    target.close();
  }
}

export function addCollectCommand(program: Command): void {
  const command = program.command("collect").description("record a running process or browser tab");
  addTargetOptions(command)
    .option("-o, --output <file>", "the trace", "samplepoint.nettrace")
    .option(
      "--duration <seconds>",
      "how long to record",
      numberOf("seconds", MIN_DURATION_SECONDS, MAX_DURATION_SECONDS),
    )
    .option("--interval <ms>", "mean time between samples", parseInterval, 1)
    .option("--callspec <spec>", "which functions to show (default: all)", parseCallspec)
    .option("--allocations", "also sample allocations, and record the collector's cycles")
    .option("--counters", "also read the counters, once a second")
    .option(
      "--provider <name>",
      "also record the app's events of this provider; repeatable",
      (name, names: string[] = []) => [...names, name],
    )
    .addHelpText("after", HELP_FOOTER)
    .action(collect);
}

interface TargetOptions extends TabOptions {
  readonly processId?: number;
  readonly socket?: string;
  readonly tab?: boolean;
}

function addTargetOptions(command: Command): Command {
  const tabOptions = ["tab", "port", "allowOrigin"];
  command
    .addOption(
      new Option("-p, --process-id <pid>", "a process with diagnostics on, or a bridge")
        .argParser(wholeNumber(1, MAX_PID))
        .conflicts(["socket", ...tabOptions]),
    )
    .addOption(new Option("--socket <path>", "the same, by its socket").conflicts(tabOptions))
    .option("--tab", "a page that connects to this command, with no bridge");
  return addTabOptions(command);
}

async function tabTarget(options: TabOptions): Promise<Target> {
  const server = await openTabServer(options);
  inform(`waiting for a page to connect to ${server.url}`);
  inform(`it does so with the option diagnostics: { connect: "${server.url}" }`);
  return {
    name: "the page",
    connect: (signal) => server.tabs.take(signal),
    close: () => server.close(),
  };
}

export async function openTarget(options: TargetOptions): Promise<Target> {
  if (options.processId !== undefined) {
    return processTarget(options.processId);
  }
  if (options.socket !== undefined) {
    return socketTarget(options.socket, options.socket);
  }
  if (options.tab) {
    return tabTarget(options);
  }
  throw new UserError("say what to record, with -p PID, --socket PATH or --tab");
}
