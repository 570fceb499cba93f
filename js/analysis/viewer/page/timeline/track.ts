import { addAt } from "../../../../base/maps.js";
import type { Range } from "../model/measure.js";
import type { Scene, State } from "../model/scene.js";
import type { Spot } from "../parts/drag.js";
import type { Picture } from "../parts/plot.js";

/** One row of the timeline. */
export interface Track {
  readonly name: string;
  readonly heightPixels: number;
  /** The picture is drawn again when one of these changes. */
  inputsOf?(scene: Scene): readonly unknown[];
  /** `note` stands beside the name, and gives the scale. */
  draw(range: Range, columns: number, scene: Scene): Picture & { readonly note?: string };
  /** A heading and further lines, for the tooltip. */
  describe?(spot: Spot): readonly string[] | undefined;
  /** What a click does. */
  pick?(spot: Spot, state: State): Partial<State> | undefined;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.fromMs <= b.toMs && a.toMs >= b.fromMs;
}

/** `range` cut into as many equal columns as there are pixels. */
export class Columns {
  readonly count: number;
  readonly widthMs: number;
  readonly #fromMs: number;

  constructor({ fromMs, toMs }: Range, count: number) {
    this.count = count;
    this.widthMs = (toMs - fromMs) / count;
    this.#fromMs = fromMs;
  }

  /** It is outside the columns if `ms` is outside the range. */
  at(ms: number): number {
    return Math.floor((ms - this.#fromMs) / this.widthMs);
  }

  startOf(column: number): number {
    return this.#fromMs + column * this.widthMs;
  }

  /** With one more, at which a curve's last step ends. */
  edges(): Float64Array {
    return this.zeros().map((_, column) => this.startOf(column));
  }

  zeros(): Float64Array {
    return new Float64Array(this.count + 1);
  }

  /** Adds to each column the part of it that lies between two moments. */
  cover(amounts: Float64Array, fromMs: number, toMs: number): void {
    const from = (fromMs - this.#fromMs) / this.widthMs;
    const to = Math.min((toMs - this.#fromMs) / this.widthMs, this.count);
    for (let column = Math.max(Math.floor(from), 0); column < to; column++) {
      addAt(amounts, column, Math.min(to, column + 1) - Math.max(from, column));
    }
  }
}

export function maxOf(values: ArrayLike<number>, least = 0): number {
  let max = least;
  for (let index = 0; index < values.length; index++) {
    max = Math.max(max, values[index] ?? least);
  }
  return max;
}
