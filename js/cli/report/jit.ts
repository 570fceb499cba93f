import { toDecimals } from "../../analysis/viewer/format.js";
import { printable } from "../../base/text.js";
import type {
  CompiledRow,
  FailedGuardRow,
  GivenUpRow,
  InlinedRow,
  JitRow,
  JitSummary,
} from "../../trace/index.js";
import { countOf, FUNCTION_COLUMN, TIER_COLUMNS, topTable } from "../shared/report-parts.js";
import type { Column } from "../shared/table.js";

const SIZE_COLUMN: Column<JitRow> = {
  title: "Instructions",
  align: "right",
  cell: (row) => String(row.instructions),
};

/** The times are those of all a function's versions, so only its first row has them. */
function compiledColumns(rows: readonly CompiledRow[]): Column<CompiledRow>[] {
  const firstRows = new Map(rows.toReversed().map((row) => [row.name, row]));
  const timeColumns = TIER_COLUMNS.map((column) => ({
    ...column,
    cell: (row: CompiledRow) => (firstRows.get(row.name) === row ? column.cell(row) : ""),
  }));
  return [
    ...timeColumns,
    SIZE_COLUMN,
    { title: "Wasm bytes", align: "right", cell: (row) => String(row.wasmBytes) },
    { title: "Trigger", align: "left", cell: (row) => printable(row.trigger) },
    FUNCTION_COLUMN,
  ];
}

const GIVEN_UP_COLUMNS: readonly Column<GivenUpRow>[] = [
  ...TIER_COLUMNS,
  SIZE_COLUMN,
  { title: "Reason", align: "left", cell: (row) => printable(row.reason) },
  FUNCTION_COLUMN,
];

const INLINED_COLUMNS: readonly Column<InlinedRow>[] = [
  ...TIER_COLUMNS,
  { title: "Calls", align: "right", cell: (row) => String(row.calls) },
  FUNCTION_COLUMN,
  { title: "Inlined into", align: "left", cell: (row) => printable(row.into) },
];

const GUARD_COLUMNS: readonly Column<FailedGuardRow>[] = [
  { title: "Failures", align: "right", cell: (row) => String(row.failures) },
  { title: "Guard", align: "left", cell: (row) => printable(row.guard) },
  { title: "Line", align: "right", cell: (row) => (row.line === 0 ? "?" : String(row.line)) },
  FUNCTION_COLUMN,
  {
    title: "Inlined into",
    align: "left",
    cell: (row) => (row.into === row.name ? "-" : printable(row.into)),
  },
];

/** The paragraphs that `--jit` adds to the text report. */
export function jitParagraphs(summary: JitSummary, top: number): string[][] {
  const { compiled, inlined, failedGuards, givenUp, compileMs } = summary;
  const paragraphs = [
    compiled.length === 0
      ? ["Nothing was compiled, or the provider Samplepoint-Jiterpreter was not recorded."]
      : [
          describeCompiled(compiled),
          ...topTable(compiledColumns(compiled), compiled, top, "function"),
        ],
  ];
  if (inlined.length > 0) {
    paragraphs.push(["Inlined:", ...topTable(INLINED_COLUMNS, inlined, top, "row")]);
  }
  if (failedGuards.length > 0) {
    paragraphs.push([
      "Guards that failed:",
      ...topTable(GUARD_COLUMNS, failedGuards, top, "guard"),
    ]);
  }
  if (givenUp.length > 0) {
    paragraphs.push([
      `Gave up on ${countOf(givenUp.length, "function")}:`,
      ...topTable(GIVEN_UP_COLUMNS, givenUp, top, "function"),
    ]);
  }
  return [
    ...paragraphs,
    [`Time in [compile], which includes parsing: ${toDecimals(compileMs, 1)} ms`],
  ];
}

function describeCompiled(compiled: readonly CompiledRow[]): string {
  const repeats = compiled.filter((row) => row.trigger === "failed guards").length;
  const functions =
    countOf(compiled.length - repeats, "function") +
    (repeats > 0 ? `, and ${countOf(repeats, "new version")} of them,` : "");
  const modules = countOf(new Set(compiled.map((row) => row.module)).size, "module");
  const bytes = compiled.reduce((sum, row) => sum + row.wasmBytes, 0);
  return `Compiled ${functions} to ${bytes} bytes of wasm in ${modules}:`;
}
