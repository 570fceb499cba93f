/** `run --instrument`, `--branch-records` and `--pgo`. */
import { mergePgoProfiles } from "../../analysis/pgo/merge.js";
import { UserError } from "../../base/node/errors.js";
import { listSome, printable } from "../../base/text.js";
import { readCounts } from "../../runtimes/lua/pgo/counters.js";
import { Guide, type GuidedModule, type PgoFunctionStatus } from "../../runtimes/lua/pgo/guide.js";
import {
  type InstrumentingModule,
  startInstrumenting,
} from "../../runtimes/lua/pgo/instrumenting.js";
import { frameNameOf, type PgoProfile } from "../../runtimes/lua/pgo/profile.js";
import { inform, succeeds, warn } from "../shared/output.js";
import { hasContent, readPgoProfileFile, writePgoProfileFile } from "../shared/pgo-file.js";
import { countOf } from "../shared/report-parts.js";
import type { PgoOptions, RunOutput } from "./outputs.js";

type Problem = Exclude<PgoFunctionStatus["state"], "used">;

const PROBLEMS: Readonly<Record<Problem, string>> = {
  stale: "has a stale schema for what has been edited since",
  mismatched: "has a mismatched schema, which does not fit the bytecode",
  "no memory": "could not be held in memory",
};

function warnOfDropped(path: string, problem: Problem, names: readonly string[]): void {
  if (names.length > 0) {
    const dropped = `so its data is dropped and fresh data takes over for ${listSome(names)}`;
    warn(`${printable(path)} ${PROBLEMS[problem]}, ${dropped}`);
  }
}

function usePgoProfile(module: GuidedModule, path: string): RunOutput {
  const guide = new Guide(module, readPgoProfileFile(path));
  return {
    finish: () => {
      const status = guide.status();
      const namesOf = (wanted: string): string[] =>
        status.filter(({ state }) => state === wanted).map(({ name }) => name);
      for (const problem of Object.keys(PROBLEMS) as Problem[]) {
        warnOfDropped(path, problem, namesOf(problem));
      }
      if (status.length === 0) {
        warn(`${printable(path)} knows none of the functions that ran`);
      }
      return true;
    },
  };
}

/** Throws a UserError unless the file is new or an instrumented PGO profile. */
function readEarlierCounts(path: string): PgoProfile {
  const earlier = hasContent(path) ? readPgoProfileFile(path) : undefined;
  if (earlier !== undefined && earlier.source !== "instrumented") {
    throw new UserError(`cannot add counts to ${path}: it was made from ${earlier.source}`);
  }
  return earlier ?? { source: "instrumented", functions: [] };
}

function writeCounts(module: GuidedModule, list: number, path: string): void {
  const { pgoProfile: fresh, uncounted } = readCounts(module, list);
  if (uncounted > 0) {
    const lacking = countOf(uncounted, "function");
    warn(`${printable(path)} lacks ${lacking}: there was no memory for the counters`);
  }
  // Read again, since another run may have added to the file meanwhile.
  const earlier = readEarlierCounts(path);
  const { pgoProfile, stale } = mergePgoProfiles(earlier, fresh);
  warnOfDropped(path, "stale", stale.map(frameNameOf));
  writePgoProfileFile(path, pgoProfile);
  const verb = earlier.functions.length > 0 ? "added" : "wrote";
  const count = countOf(fresh.functions.length, "function");
  inform(`${verb} the counts of ${count} to ${path}`);
}

function instrument(module: GuidedModule, list: number, path: string): RunOutput {
  if (path === "-") {
    throw new UserError("the profile cannot go to standard output, which is the script's");
  }
  readEarlierCounts(path);
  return { finish: () => succeeds(() => writeCounts(module, list, path)) };
}

/** Must come before any Lua is loaded. With none of these options, any module will do. */
export function startPgo(
  module: GuidedModule & InstrumentingModule,
  options: PgoOptions,
): RunOutput[] {
  const outputs = options.pgo === undefined ? [] : [usePgoProfile(module, options.pgo)];
  if (options.instrument === undefined && !options.branchRecords) {
    return outputs;
  }
  const counts = options.instrument !== undefined;
  const list = startInstrumenting(module, { counts, branches: options.branchRecords });
  return counts ? [...outputs, instrument(module, list, options.instrument)] : outputs;
}
