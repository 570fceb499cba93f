/** `foreign` is a frame that no MethodSource event describes, as in a trace of .NET itself. */
export type FrameKind = "script" | "native" | "bracketed" | "foreign";

/** A function. Within a profile, equal names are one object, so frames can key a Map. */
export interface Frame {
  /** As reports show it: `update (game.lua:12)`, `string.gsub`, `[gc]`. Not escaped. */
  readonly name: string;
  readonly kind: FrameKind;
  /** The name without its place, which stays the same when lines move: `update`. */
  readonly functionName: string;
  /** Null unless this is a script function. */
  readonly chunk: string | null;
  readonly definedLine: number;
}

/** Where a frame was when it was sampled. */
export interface Location {
  readonly frame: Frame;
  /** 0 when unknown. */
  readonly line: number;
  /** 0 for the interpreter, 1 for generated code. */
  readonly tier: number;
}

export interface ProfileStack {
  /** Root first, and never empty. */
  readonly locations: readonly Location[];
  readonly ms: number;
}

/** What a trace says about time. Every report and export starts from this. */
export interface Profile {
  readonly events: number;
  /** ThreadSample events, the weightless end marker included. */
  readonly samples: number;
  readonly lostEvents: number;
  /** The sum of all stacks. */
  readonly durationMs: number;
  readonly intervalMs: number;
  /** The clock's smallest step: 0 if it never moved, null if the trace does not say. */
  readonly clockStepMs: number | null;
  readonly callspec: string;
  /** The file was cut short, and was read up to its last whole block. */
  readonly truncated: boolean;
  /** The program was ended by a trap, `os.exit` or Ctrl-C. */
  readonly interrupted: boolean;
  /** Those that took any time. Two may read the same, if a function was announced twice. */
  readonly stacks: readonly ProfileStack[];
}
