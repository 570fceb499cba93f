import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import {
  comparePgoProfiles,
  countedFunctions,
  type FunctionComparison,
  type PgoComparison,
  type Presence,
  type Scores,
} from "../../analysis/pgo/comparison.js";
import { flowGraphDot, type GraphedFunction } from "../../analysis/pgo/dot.js";
import { sumOf } from "../../base/maps.js";
import { describeSystemError, UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import type { PgoProfile } from "../../runtimes/lua/pgo/profile.js";
import { formatJson } from "../shared/json.js";
import { OutputFile } from "../shared/output-file.js";
import { FLOW_GRAPH, type OtherFiles } from "../shared/output-rules.js";
import { inform, warn, writeOutput } from "../shared/output.js";
import { readPgoProfileFile } from "../shared/pgo-file.js";
import {
  countOf,
  formatPercent,
  FUNCTION_COLUMN,
  joinParagraphs,
  topOption,
  topTable,
} from "../shared/report-parts.js";
import type { Column } from "../shared/table.js";

const LONGEST_FILE_STEM = 80;

const HELP_FOOTER = `
An overlap is the part of the weight that both profiles put in the same place,
from 0 to 1. Spearman's coefficient compares the order of a function's blocks,
from -1 to 1. A function that only one profile has scores 0.

Example:
  samplepoint pgo compare exact.pgo sampled.pgo --dump-worst-overlap-graphs-to graphs
  dot -Tsvg -O graphs/*.dot`;

interface CompareOptions {
  readonly json?: boolean;
  readonly dumpWorstOverlapGraphsTo?: string;
  readonly top: number;
}

export function addPgoCompareCommand(pgo: Command): void {
  pgo
    .command("compare")
    .description("measure how far two PGO profiles agree, overall and by function")
    .argument("<a>", "a PGO profile")
    .argument("<b>", "another of the same program")
    .option("--json", "print JSON, which always has every row")
    .option("--dump-worst-overlap-graphs-to <dir>", "write .dot flow graphs of the --top worst")
    .addOption(topOption())
    .addHelpText("after", HELP_FOOTER)
    .action(compare);
}

async function compare(pathA: string, pathB: string, options: CompareOptions): Promise<void> {
  const [a, b] = [readCountedPgoProfile(pathA), readCountedPgoProfile(pathB)];
  const comparison = comparePgoProfiles(a, b);
  if (!comparison.functions.some(isInBoth)) {
    warn("the profiles have no function in common; are they of the same program?");
  }
  const names = [`${pathA} (${a.source})`, `${pathB} (${b.source})`] as const;
  if (options.dumpWorstOverlapGraphsTo !== undefined) {
    const differing = comparison.functions.filter(isInBoth).filter(differs);
    const inputs: OtherFiles = [pathA, pathB].map((path) => [path, "a profile being compared"]);
    await writeGraphs(
      options.dumpWorstOverlapGraphsTo,
      differing.slice(0, options.top),
      names,
      inputs,
    );
  }
  await writeOutput([
    options.json
      ? formatJson(withoutRecords(comparison))
      : formatPgoComparison(comparison, names, options.top),
  ]);
}

function readCountedPgoProfile(path: string): PgoProfile {
  const pgoProfile = readPgoProfileFile(path);
  if (countedFunctions(pgoProfile).length === 0) {
    throw new UserError(`${path} has no counts to compare`);
  }
  return pgoProfile;
}

function isInBoth(compared: FunctionComparison): compared is GraphedFunction {
  return compared.presence === "both";
}

function differs({ blockOverlap, edgeOverlap }: FunctionComparison): boolean {
  return Math.min(blockOverlap, edgeOverlap) < 1;
}

function withoutRecords(comparison: PgoComparison): object {
  const functions = comparison.functions.map((each) => {
    const { name, presence, weight, shareA, shareB, blockOverlap, edgeOverlap, spearman } = each;
    return { name, presence, weight, shareA, shareB, blockOverlap, edgeOverlap, spearman };
  });
  return { ...comparison, functions };
}

async function writeGraphs(
  folder: string,
  worst: readonly GraphedFunction[],
  names: readonly [string, string],
  inputs: OtherFiles,
): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new UserError(`cannot make the folder ${folder}: ${describeSystemError(error)}`);
  });
  for (const [index, compared] of worst.entries()) {
    const rank = String(index + 1).padStart(Math.max(2, String(worst.length).length), "0");
    const path = join(folder, `${rank}-${fileStemOf(compared.a.name)}.dot`);
    new OutputFile(path, FLOW_GRAPH, inputs).finishWith([flowGraphDot(compared, names)]);
  }
  inform(`wrote ${countOf(worst.length, "graph")} to ${folder}`);
}

/** Only what is safe on any file system and in any shell. The rank keeps such names apart. */
function fileStemOf(name: string): string {
  return (name.match(/\w+/g) ?? ["function"]).join("-").slice(0, LONGEST_FILE_STEM);
}

const PRESENCE_TEXTS: Readonly<Record<Presence, string>> = {
  both: "In both",
  "only A": "Only in A",
  "only B": "Only in B",
  changed: "With other code in A than in B",
};

const COLUMNS: readonly Column<FunctionComparison>[] = [
  { title: "A %", align: "right", cell: (row) => (row.a ? formatPercent(row.shareA) : "-") },
  { title: "B %", align: "right", cell: (row) => (row.b ? formatPercent(row.shareB) : "-") },
  scoreColumn("Block overlap", "blockOverlap"),
  scoreColumn("Edge overlap", "edgeOverlap"),
  scoreColumn("Spearman", "spearman"),
  FUNCTION_COLUMN,
];

function scoreColumn(title: string, score: keyof Scores): Column<FunctionComparison> {
  const cell = (row: FunctionComparison): string => {
    if (row.presence === "both") {
      return row[score].toFixed(3);
    }
    return score === "blockOverlap" ? row.presence : "-";
  };
  return { title, align: "right", cell };
}

function formatPgoComparison(
  comparison: PgoComparison,
  [nameOfA, nameOfB]: readonly [string, string],
  top: number,
): string {
  const { blockOverlap, edgeOverlap, spearman, functionOverlap, functions } = comparison;
  return joinParagraphs([
    [`A is ${printable(nameOfA)}`, `B is ${printable(nameOfB)}`],
    [
      `Block overlap     ${blockOverlap.toFixed(3)}`,
      `Edge overlap      ${edgeOverlap.toFixed(3)}`,
      `Spearman          ${spearman.toFixed(3)}`,
      `Function overlap  ${functionOverlap.toFixed(3)}`,
    ],
    Object.entries(PRESENCE_TEXTS).flatMap(([wanted, text]) => {
      const rows = functions.filter(({ presence }) => presence === wanted);
      const weight = formatPercent(sumOf(rows, (row) => row.weight));
      return rows.length > 0
        ? [`${text}: ${countOf(rows.length, "function")}, with ${weight} of the weight`]
        : [];
    }),
    topTable(COLUMNS, functions, top, "function"),
  ]);
}
