// Ratios that are good to 1% on a machine whose speed changes by a third from second to second.
//
// Each side does the same job, cut into steps of a few milliseconds, and the sides take each step
// in turn. A side's time is the sum over the steps, of its median over the rounds. Such a group of
// rounds is one observation.
import { shuffled } from "./rounds.js";

const WARM_UP = { rounds: 3, turnMs: 300 };

export type Side = (step: number) => void;
export type Times<Name extends string> = Record<Name, number>;

export interface Turns {
  readonly steps: number;
  readonly rounds: number;
}

function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1] ?? NaN;
}

function millisecondsOf(side: Side, step: number): number {
  const start = performance.now();
  side(step);
  return performance.now() - start;
}

/**
 * Long enough for the engine to optimise them, and for a session to come to trust its bell. That
 * ends if it waits for 2 s, so the sides take turns here too.
 */
export function warmUp(sides: readonly (() => unknown)[]): void {
  for (let round = 0; round < WARM_UP.rounds; round++) {
    for (const side of sides) {
      const endMs = performance.now() + WARM_UP.turnMs;
      do {
        side();
      } while (performance.now() < endMs);
    }
  }
}

/** Each side's milliseconds for the whole job, in one group of rounds. */
export function timeInTurns<Name extends string>(
  sides: Record<Name, Side>,
  { steps, rounds }: Turns,
): Times<Name> {
  const players = Object.entries<Side>(sides).map(([name, side]) => ({
    name,
    side,
    shares: Array.from({ length: steps }, (): number[] => []),
  }));
  const turnTimes = Array.from({ length: steps }, (): number[] => []);
  for (let turn = 0; turn < rounds * steps; turn++) {
    const step = turn % steps;
    const timed = shuffled(players).map((player) => ({
      player,
      ms: millisecondsOf(player.side, step),
    }));
    // As shares of the turn, so that a slow moment cancels.
    const turnMs = timed.reduce((sum, { ms }) => sum + ms, 0);
    turnTimes[step]?.push(turnMs);
    timed.forEach(({ player, ms }) => player.shares[step]?.push(ms / turnMs));
  }
  const totalOf = (shares: number[][]): number =>
    shares.reduce((sum, each, step) => sum + median(each) * median(turnTimes[step] ?? []), 0);
  return Object.fromEntries(
    players.map(({ name, shares }) => [name, totalOf(shares)]),
  ) as Times<Name>;
}
