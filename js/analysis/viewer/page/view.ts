import { formatAmount, formatShare } from "../format.js";
import type { Measure, PageFrame } from "../page-data.js";
import { itemAt, unpackCalls, type Call } from "./calls.js";

export interface FunctionAmounts {
  readonly frame: PageFrame;
  readonly self: number;
  readonly total: number;
}

/** A measure, unpacked for showing. */
export class View {
  readonly measure: Measure;
  readonly frames: readonly PageFrame[];
  readonly root: Call;
  /** Most self first. */
  readonly functions: readonly FunctionAmounts[];
  readonly hidesIdle: boolean;

  constructor(measure: Measure, frames: readonly PageFrame[], hidesIdle: boolean) {
    this.measure = measure;
    this.frames = frames;
    this.hidesIdle = hidesIdle;
    this.root = unpackCalls(measure, frames);
    const isShown = ({ frame }: { frame: PageFrame }): boolean =>
      !hidesIdle || frame.category !== "idle";
    this.root.children = this.root.children.filter(isShown);
    this.root.total = this.root.children.reduce((sum, { total }) => sum + total, 0);
    this.functions = measure.functions
      .map((row) => ({ ...row, frame: itemAt(frames, row.frame) }))
      .filter(isShown);
  }

  amount(value: number): string {
    return formatAmount(value, this.measure.unit);
  }

  share(value: number): string {
    return formatShare(value, this.root.total);
  }

  amountAndShare(value: number): string {
    return `${this.amount(value)} (${this.share(value)})`;
  }
}
