// What the page is told, as JSON. Its texts have no control characters, and are never HTML.

/** What gives a box its colour. */
export type Category =
  | "interpreter"
  | "jiterpreter"
  | "native"
  | "collector"
  | "compile"
  | "scope"
  | "foreign"
  | "idle"
  | "other"
  | "type";

/** A function, or a type of object. Others refer to it by its index in `PageData.frames`. */
export interface PageFrame {
  readonly name: string;
  /** `interpreter` for any script function: the tier belongs to its calls. */
  readonly category: Category;
  readonly chunk: string | null;
  readonly definedLine: number;
  /** A script function's index in `PageData.sources`. If it was reloaded, its lines have others. */
  readonly source?: number;
  /** Its line from where it begins, if the line is too long to be shown whole. */
  readonly excerpt?: string;
}

/** One text of a chunk. A chunk that was reloaded may have several. */
export interface PageSource {
  /** `changed`: no file of its name is the text that ran. */
  readonly status: "checked" | "unchecked" | "changed" | "absent";
  readonly lines?: readonly string[];
}

/** One place in the call tree. A tuple, as there may be very many. */
export type PackedCall = readonly [parent: number, frame: number, self: number, compiled: number];

export interface FunctionRow {
  readonly frame: number;
  readonly self: number;
  readonly total: number;
}

export interface LineRow {
  readonly source: number;
  readonly line: number;
  /** With the builtins that the line called. */
  self: number;
  total: number;
  /** The functions that were seen on the line. */
  readonly frames: number[];
}

export type Unit = "ms" | "bytes";

/** Where the time went, or where the bytes came from. */
export interface Measure {
  readonly unit: Unit;
  /** Parents come first. Call 0 is the root, which is not listed. */
  readonly calls: readonly PackedCall[];
  readonly functions: readonly FunctionRow[];
  readonly lines: readonly LineRow[];
  readonly selfByCategory: Partial<Record<Category, number>>;
}

export interface Fact {
  readonly name: string;
  readonly value: string;
  readonly isBad?: boolean;
}

export interface TextTable {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export interface PageData {
  readonly title: string;
  readonly health: readonly Fact[];
  readonly warnings: readonly string[];
  readonly frames: readonly PageFrame[];
  readonly time: Measure;
  readonly allocations: Measure | null;
  readonly opensOnAllocations: boolean;
  readonly tables: readonly TextTable[];
  readonly sources: readonly PageSource[];
}
