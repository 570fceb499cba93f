/** The time of one configuration over another's, and the most that it may be. */
export interface Comparison {
  readonly subject: string;
  readonly reference: string;
  /** For the geometric mean. */
  readonly meanBound?: number;
  /** For every program by itself. */
  readonly programBound?: number;
}

export const COMPARISONS: readonly Comparison[] = [
  // The same binary twice: how far this is from 1 shows the machine's noise.
  { subject: "control", reference: "plain" },
  { subject: "perf", reference: "plain", meanBound: 1.02, programBound: 1.08 },
  { subject: "recording", reference: "plain", meanBound: 1.03, programBound: 1.08 },
  { subject: "plain", reference: "no-liftoff", meanBound: 1.15 },
  { subject: "plain", reference: "wasmoon", meanBound: 1 },
];

export function titleOf({ subject, reference }: Comparison): string {
  return `${subject} / ${reference}`;
}
