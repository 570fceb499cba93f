import {
  printable,
  type CompiledRow,
  type GivenUpRow,
  type JitRow,
  type JitSummary,
} from "../trace/index.js";
import { countOf, FUNCTION_COLUMN, TIER_COLUMNS, topTable } from "./report-parts.js";
import type { Column } from "./table.js";

const TIME_AND_SIZE_COLUMNS: readonly Column<JitRow>[] = [
  ...TIER_COLUMNS,
  { title: "Instructions", align: "right", cell: (row) => String(row.instructions) },
];

const COMPILED_COLUMNS: readonly Column<CompiledRow>[] = [
  ...TIME_AND_SIZE_COLUMNS,
  { title: "Wasm bytes", align: "right", cell: (row) => String(row.wasmBytes) },
  { title: "Trigger", align: "left", cell: (row) => printable(row.trigger) },
  FUNCTION_COLUMN,
];

const GIVEN_UP_COLUMNS: readonly Column<GivenUpRow>[] = [
  ...TIME_AND_SIZE_COLUMNS,
  { title: "Reason", align: "left", cell: (row) => printable(row.reason) },
  FUNCTION_COLUMN,
];

/** The paragraphs that `--jit` adds to the text report. */
export function jitParagraphs(summary: JitSummary, top: number): string[][] {
  const { compiled, givenUp, compileMs } = summary;
  const paragraphs = [
    compiled.length === 0
      ? ["Nothing was compiled."]
      : [describeCompiled(compiled), ...topTable(COMPILED_COLUMNS, compiled, top, "function")],
  ];
  if (givenUp.length > 0) {
    paragraphs.push([
      `Gave up on ${countOf(givenUp.length, "function")}:`,
      ...topTable(GIVEN_UP_COLUMNS, givenUp, top, "function"),
    ]);
  }
  return [...paragraphs, [`Time in [compile], which includes parsing: ${compileMs.toFixed(1)} ms`]];
}

function describeCompiled(compiled: readonly CompiledRow[]): string {
  const functions = countOf(compiled.length, "function");
  const modules = countOf(new Set(compiled.map((row) => row.module)).size, "module");
  const bytes = compiled.reduce((sum, row) => sum + row.wasmBytes, 0);
  return `Compiled ${functions} to ${bytes} bytes of wasm in ${modules}:`;
}
