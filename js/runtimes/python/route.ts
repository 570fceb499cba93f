// Where a step ran. It has a leg in each frame that has returned meanwhile, and one in the frame that
// remains. A function that has only just been entered has none.

import type { Arrival, BytecodeReader, Scale } from "./cpython/bytecode.js";
import { type Code, type Frame, frameAt, placeIn } from "./functions.js";
import type { OpenCall, Stacks } from "./stacks.js";

/** A step in which more frames return goes to the frame that remains. */
const MOST_LEGS = 4;
/** A frame is cleared once it has been popped, and so in its caller's time. */
const RETURN_NS = 30;
/** With a C function between the two, such as `sum` or `sorted`, going on with its own work. */
const RETURN_THROUGH_C_NS = 90;

interface Leg {
  readonly frame: number;
  /** By the end of the step, the frame may be gone, and its function freed. */
  readonly code: Code;
  readonly from: number;
  /** To come back to it from its callee. */
  readonly returnNs: number;
  goal: number;
}

export class Route {
  /** Where it begins, as an address. */
  readonly firstInstruction: number;
  readonly #stacks: Stacks<OpenCall>;
  readonly #reader: BytecodeReader;
  /** Innermost first. Until it has ended, they are only the frames that it may have run in. */
  #legs: Leg[] = [];
  readonly #hasWholeStack: boolean;
  #remaining = 0;
  #remainingLeg: Leg | undefined;
  #hasEnded = false;

  /** It begins where the stack is now. */
  constructor(stacks: Stacks<OpenCall>, reader: BytecodeReader) {
    this.#stacks = stacks;
    this.#reader = reader;
    this.firstInstruction = stacks.instruction();
    let frame = stacks.top;
    let returnNs = 0;
    for (; frame !== 0 && this.#legs.length < MOST_LEGS; frame = stacks.callerOf(frame)) {
      const code = stacks.shownCodeOf(frame);
      if (code === undefined) {
        returnNs = stacks.codeOf(frame) === 0 ? RETURN_THROUGH_C_NS : returnNs;
      } else {
        const from = placeIn(code, stacks.instruction(frame));
        this.#legs.push({ frame, code, from, returnNs, goal: from });
        returnNs = RETURN_NS;
      }
    }
    this.#hasWholeStack = frame === 0;
  }

  /** It ends where the stack is at the first call of this or of `randomStack`. */
  weigh(scale: Scale): number {
    if (!this.#hasEnded) {
      this.#end();
    }
    return this.#legs.reduce((sum, leg) => sum + this.#weightOf(leg, scale), 0);
  }

  /** The stack at a random moment of it, innermost first. */
  randomStack(scale: Scale): Frame[] {
    const frames: Frame[] = [];
    let left = Math.random() * this.weigh(scale);
    for (const leg of this.#legs) {
      const { frame, code, from, goal } = leg;
      const weight = this.#weightOf(leg, scale);
      const afterReturn = left - this.#returnWeightOf(leg, scale);
      const hasReturned = frames.length === 0 && left >= weight;
      const isInCall = frames.length > 0 || afterReturn < 0;
      const place = isInCall ? from : this.#reader.placeAfter(code, from, goal, scale, afterReturn);
      if (leg === this.#remainingLeg) {
        return [...frames, ...this.#stacks.read(frame, frameAt(code, place))];
      }
      if (!hasReturned) {
        frames.push(frameAt(code, place));
      }
      left -= weight;
    }
    return frames.length > 0 ? frames : this.#stacks.read(this.#remaining || this.#stacks.top);
  }

  #weightOf(leg: Leg, scale: Scale): number {
    return (
      this.#returnWeightOf(leg, scale) + this.#reader.weigh(leg.code, leg.from, leg.goal, scale)
    );
  }

  /** To free a large object takes about as long as to make it. */
  #returnWeightOf(leg: Leg, scale: Scale): number {
    if (scale === "time") {
      return leg.returnNs;
    }
    const callee = this.#legs[this.#legs.indexOf(leg) - 1];
    return callee !== undefined && this.#reader.dropsResult(leg.code, leg.from)
      ? this.#reader.bulkOfResult(callee.code, callee.from, callee.goal)
      : 0;
  }

  #end(): void {
    this.#hasEnded = true;
    const remaining = (this.#remaining = this.#findRemaining());
    const code = this.#stacks.shownCodeOf(remaining);
    const last = this.#legs.find((leg) => leg.frame === remaining && leg.code === code);
    this.#remainingLeg = last;
    if (last !== undefined) {
      this.#legs = this.#legs.slice(0, this.#legs.indexOf(last) + 1);
    } else if (remaining !== 0 || !this.#hasWholeStack) {
      this.#legs = [];
    }
    for (const leg of this.#legs) {
      const place = placeIn(leg.code, this.#stacks.instruction(leg.frame));
      leg.goal = leg === last ? place : this.#reader.exitAt(leg.code, place);
    }
  }

  /** The innermost frame but for those that have only just been entered or resumed, or 0. */
  #findRemaining(): number {
    const stacks = this.#stacks;
    let arrival: Arrival = "none";
    for (let frame = stacks.top; frame !== 0; frame = stacks.callerOf(frame)) {
      const code = stacks.shownCodeOf(frame);
      if (code !== undefined) {
        arrival = this.#reader.arrivalAt(code, placeIn(code, stacks.instruction(frame)), arrival);
        if (arrival === "none") {
          return frame;
        }
      }
    }
    return 0;
  }
}
