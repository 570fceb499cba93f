import type { Limits } from "../shared/limits.js";
import { reach } from "../shared/live.js";
import type { GuestStatus } from "../shared/status.js";
import { Turns } from "../shared/turns.js";
import type { Bridge } from "./bridge.js";

interface Wait {
  /** Stands for the coroutine. */
  readonly task: object;
  readonly promise: unknown;
  /** What a live promise gives is live too. */
  readonly isLive: boolean;
}

type Step = Wait | { readonly result: unknown };

type Outcome = { readonly value: unknown } | { readonly reason: unknown };

/** Runs functions as coroutines that can wait for promises: see src/runtimes/lua/host/tasks.c. */
export class Tasks {
  readonly #bridge: Bridge;
  readonly #status: GuestStatus;
  readonly #turns: Turns;
  /** Each ends one wait at once. */
  readonly #interrupts = new Set<(outcome: Outcome) => void>();

  constructor(bridge: Bridge, status: GuestStatus, limits: Limits) {
    this.#bridge = bridge;
    this.#status = status;
    this.#turns = new Turns(limits);
  }

  /** The function runs at once, as far as its first wait. */
  async run(pushCallee: () => void, args: readonly unknown[]): Promise<unknown> {
    const { rejections } = this.#bridge;
    rejections.taskBegins();
    try {
      let step = this.#start(pushCallee, args);
      while ("task" in step) {
        const outcome = await this.#outcomeOf(step);
        for (let turn = this.#turns.nextIfDue(); turn; turn = this.#turns.nextIfDue()) {
          await turn;
        }
        step = this.#resume(step, outcome);
      }
      return step.result;
    } finally {
      rejections.taskEnds();
    }
  }

  /** Once the state has ended, so that each task fails with the error that says why. */
  abandonAll(): void {
    this.#interrupts.forEach((interrupt) => interrupt({ value: undefined }));
  }

  #start(pushCallee: () => void, args: readonly unknown[]): Step {
    const bridge = this.#bridge;
    return bridge.use(() => {
      bridge.run((module, thread) => module._spl_host_push_task(thread));
      return this.#advance(() => {
        pushCallee();
        bridge.toLua.pushAll(args);
      });
    });
  }

  #outcomeOf({ promise, isLive }: Wait): Promise<Outcome> {
    return new Promise((resolve) => {
      const finish = (outcome: Outcome): void => {
        this.#interrupts.delete(finish);
        resolve(outcome);
      };
      this.#interrupts.add(finish);
      Promise.resolve(promise)
        .then((value) => finish({ value: isLive ? reach(value) : value }))
        .catch((reason: unknown) => finish({ reason }));
    });
  }

  #resume({ task }: Wait, outcome: Outcome): Step {
    const { references, stack } = this.#bridge;
    try {
      return this.#bridge.use(() => {
        references.push(task);
        const index = stack.top;
        const begin = stack.module._spl_host_marshal_for_task?.bind(null, stack.thread, index);
        return this.#advance(() => stack.marshal.time(() => this.#pushOutcome(outcome), begin));
      });
    } finally {
      if (this.#status.isOpen) {
        references.release(task);
      }
    }
  }

  #pushOutcome(outcome: Outcome): void {
    const { stack, toLua } = this.#bridge;
    const top = stack.top;
    if ("reason" in outcome) {
      toLua.push(false);
      this.#bridge.pushError(outcome.reason);
      return;
    }
    try {
      toLua.pushAll([true, outcome.value]);
    } catch (reason) {
      this.#status.unwindIfDead();
      stack.top = top;
      this.#pushOutcome({ reason });
    }
  }

  /** Runs the task that is on top of the stack, with what `pushInput` puts above it. */
  #advance(pushInput: () => void): Step {
    const { stack, toJs, references } = this.#bridge;
    const index = stack.top;
    pushInput();
    this.#bridge.run((module, thread) => module._spl_host_run_task(thread, index));
    const value = toJs.value(stack.top);
    return stack.module._spl_host_is_awaiting(stack.thread, index) === 0
      ? { result: value }
      : { task: references.anchor(index), promise: value, isLive: toJs.isLive(stack.top) };
  }
}
