import { HELD_OUT, type ProgramKind } from "./programs.js";

/** The time of one configuration over another's, and the bounds that it must keep. */
export interface Comparison {
  readonly subject: string;
  readonly reference: string;
  /** The most that the geometric mean may be. */
  readonly meanBound?: number;
  /** The least that the geometric mean may be. */
  readonly meanFloor?: number;
  /** The most that any one program may be. */
  readonly programBound?: number;
  /** The programs that the bounds are about, by kind or by name. Default each kind. */
  readonly judgedOn?: ProgramKind | readonly string[];
}

/** One table of the report. */
export interface ComparisonGroup {
  readonly title: string;
  /** The configuration whose seconds are shown. */
  readonly timed: string;
  readonly comparisons: readonly Comparison[];
}

const NUMERIC_LOOPS = ["floats", "integers"];
const SMALL_OBJECTS = ["closures", "garbage", "objects"];

const OVER_NATIVE = { subject: "plain", reference: "lua5.4" } as const;

const ALLOCATIONS = { subject: "allocations", reference: "plain" } as const;

const NOT_RECORDING = { meanBound: 1.01, judgedOn: "workloads" } as const;
const RECORDING = { meanBound: 1.02, judgedOn: "workloads" } as const;
const ON_COMPUTE = { programBound: 1.08, judgedOn: "compute" } as const;

const PROFILING: readonly Comparison[] = [
  { subject: "perf", reference: "plain", ...NOT_RECORDING },
  { subject: "attachable", reference: "plain" },
  { subject: "recording", reference: "plain", ...RECORDING },
  { subject: "recording", reference: "plain", meanBound: 1.05, judgedOn: "compute" },
  { ...ALLOCATIONS, meanBound: 1.05, judgedOn: "workloads" },
  { ...ALLOCATIONS, meanBound: 1.1, judgedOn: "compute" },
];

const DROP_IN_GAIN = { meanFloor: 1.7, judgedOn: "workloads" } as const;

const LIMITS: readonly Comparison[] = [
  { subject: "limited", reference: "embedded", meanBound: 1.03, judgedOn: "workloads" },
  { subject: "limited-perf", reference: "embedded-perf", meanBound: 1.03, judgedOn: "workloads" },
];

export const LUA_COMPARISONS: readonly ComparisonGroup[] = [
  {
    title: "The jiterpreter",
    timed: "plain",
    comparisons: [
      // The same binary twice: how far this is from 1 shows the machine's noise.
      { subject: "control", reference: "plain" },
      { subject: "no-jit", reference: "plain", meanFloor: 1.4, judgedOn: "compute" },
      { subject: "no-jit", reference: "plain", meanFloor: 1.25, judgedOn: "workloads" },
      { subject: "no-liftoff", reference: "plain", meanFloor: 2, judgedOn: "compute" },
      { subject: "no-liftoff", reference: "plain", meanFloor: 4, judgedOn: NUMERIC_LOOPS },
      { subject: "plain", reference: "no-jit", programBound: 1.05, judgedOn: "workloads" },
      ...PROFILING,
      { subject: "listeners", reference: "plain", meanBound: 1.05, judgedOn: "workloads" },
    ],
  },
  {
    title: "The interpreter",
    timed: "no-jit",
    comparisons: [
      { subject: "no-jit-perf", reference: "no-jit", meanBound: 1.02, ...ON_COMPUTE },
      { subject: "no-jit-recording", reference: "no-jit", meanBound: 1.03, ...ON_COMPUTE },
      { subject: "no-jit-perf", reference: "no-jit", ...NOT_RECORDING },
      { subject: "no-jit-recording", reference: "no-jit", ...RECORDING },
      { subject: "no-jit", reference: "no-liftoff", meanBound: 1.15 },
      { subject: "no-jit", reference: "wasmoon", meanBound: 1 },
    ],
  },
  {
    title: "Limits of time and memory, beside a timeout by debug.sethook",
    timed: "embedded",
    comparisons: [...LIMITS, { subject: "sethook", reference: "embedded" }],
  },
  {
    title: "wasmoon on its own Lua, beside samplepoint/wasmoon",
    timed: "drop-in",
    comparisons: [
      { subject: "wasmoon", reference: "drop-in", ...DROP_IN_GAIN },
      { subject: "wasmoon-timeout", reference: "drop-in-timeout", ...DROP_IN_GAIN },
      { subject: "drop-in-timeout", reference: "drop-in" },
    ],
  },
  {
    title: "Branch records",
    timed: "plain",
    comparisons: [
      { subject: "branches", reference: "plain", meanBound: 1.1 },
      { subject: "no-jit-branches", reference: "no-jit", meanBound: 1.1, judgedOn: "workloads" },
    ],
  },
  {
    title: "Other runtimes (luajit with -joff; n/a where it cannot run the program)",
    timed: "plain",
    comparisons: [
      { subject: "plain", reference: "other-build" },
      { subject: "plain", reference: "wasmoon" },
      { ...OVER_NATIVE, meanBound: 0.9, programBound: 1.15, judgedOn: "workloads" },
      { ...OVER_NATIVE, meanBound: 0.9, judgedOn: HELD_OUT.lua },
      { ...OVER_NATIVE, meanBound: 2, judgedOn: ["coroutines"] },
      { subject: "plain", reference: "luajit", meanBound: 1.1, judgedOn: SMALL_OBJECTS },
      { subject: "chromium", reference: "lua5.4" },
      { subject: "firefox", reference: "lua5.4" },
    ],
  },
];

export const QUICKJS_COMPARISONS: readonly ComparisonGroup[] = [
  {
    title: "QuickJS",
    timed: "plain",
    comparisons: [
      { subject: "control", reference: "plain" },
      ...PROFILING,
      { subject: "plain", reference: "no-liftoff" },
      { subject: "plain", reference: "other-build" },
    ],
  },
  { title: "Limits of time and memory", timed: "embedded", comparisons: LIMITS },
];

export function titleOf({ subject, reference }: Comparison): string {
  return `${subject} / ${reference}`;
}
