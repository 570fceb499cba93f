// What a function's counts mean for the compiler. src/runtimes/lua/jit/pgo/guide.c follows the
// advice.
//
// A function is hot, and compiled at once, if the instructions that it ran in one run outweigh the
// cost of compiling it. Within it, each instruction gets a temperature from its block's count, the
// operand types that were common, whether a call had several common targets, and its hint. Only
// exact counts can make a block cold, which leaves it out of the code.

import { HINT_WORDS, HINTS_VERSION } from "./hints.js";
import { type CallCounts, type PgoFunction, OPERAND_TYPES } from "./profile.js";

export enum Temperature {
  Unknown,
  Cold,
  Warm,
  Hot,
}

/** The words of one instruction's advice. */
const Advice = { temperature: 0, hasManyCallees: 1, operandTypes: 2, hint: 4 };
export const ADVICE_WORDS = Advice.hint + HINT_WORDS;

/** Compiling, by us and then twice by the engine, is made up for after about this many instructions. */
const COST_OF_A_FUNCTION = 400_000;
const COST_OF_AN_INSTRUCTION = 8_000;

/** Anything that happens this often is worth code, since exits for it would lead to recompiling. */
const OFTEN = 200;
/** A block is left out of the code if it ran at most this often, and this much less than another. */
const SELDOM = 20;
const COLD_RATIO = 10_000;

/** The limits above are for one run, however many the PGO profile adds up. */
function perRun(count: number, { runs = 1 }: PgoFunction): number {
  return count / runs;
}

function isOften(count: number, pgoFunction: PgoFunction): boolean {
  return perRun(count, pgoFunction) >= OFTEN;
}

function endOfBlock({ blocks, instructions }: PgoFunction, index: number): number {
  return blocks[index + 1]?.offset ?? instructions;
}

export function temperatureOf(pgoFunction: PgoFunction): Temperature {
  let executed = 0;
  pgoFunction.blocks.forEach(({ offset, count }, index) => {
    executed += count * (endOfBlock(pgoFunction, index) - offset);
  });
  const cost = COST_OF_A_FUNCTION + COST_OF_AN_INSTRUCTION * pgoFunction.instructions;
  return perRun(executed, pgoFunction) >= cost ? Temperature.Hot : Temperature.Warm;
}

function adviseOnBlocks(advice: Uint32Array, pgoFunction: PgoFunction, isExact: boolean): void {
  const hottest = pgoFunction.blocks.reduce((most, { count }) => Math.max(most, count), 0);
  pgoFunction.blocks.forEach(({ offset, count }, index) => {
    // That no sample fell in a block says little.
    const isCold = isExact && perRun(count, pgoFunction) <= SELDOM && count * COLD_RATIO <= hottest;
    const warmOrCold = isCold ? Temperature.Cold : Temperature.Warm;
    for (let pc = offset; pc < endOfBlock(pgoFunction, index); pc++) {
      advice[pc * ADVICE_WORDS + Advice.temperature] = isOften(count, pgoFunction)
        ? Temperature.Hot
        : warmOrCold;
    }
  });
}

function adviseOnOperands(advice: Uint32Array, pgoFunction: PgoFunction): void {
  for (const { offset, operand, counts } of pgoFunction.operands) {
    let common = 0;
    OPERAND_TYPES.forEach((type, bit) => {
      common |= isOften(counts[type] ?? 0, pgoFunction) ? 1 << bit : 0;
    });
    advice[offset * ADVICE_WORDS + Advice.operandTypes + operand] = common;
  }
}

function callsOfRarerTargets({ targets, others }: CallCounts): number {
  const counts = targets.map(({ count }) => count);
  const all = counts.reduce((sum, count) => sum + count, others);
  return all - Math.max(0, ...counts);
}

function adviseFromHints(advice: Uint32Array, { hints, instructions }: PgoFunction): void {
  if (hints?.version !== HINTS_VERSION || hints.words.length !== instructions * HINT_WORDS) {
    return;
  }
  hints.words.forEach((word, index) => {
    const pc = Math.floor(index / HINT_WORDS);
    advice[pc * ADVICE_WORDS + Advice.hint + (index % HINT_WORDS)] = word;
  });
}

/** Fills in `advice`, which is zeroed and has ADVICE_WORDS for each instruction. */
export function advise(advice: Uint32Array, pgoFunction: PgoFunction, isExact: boolean): void {
  adviseOnBlocks(advice, pgoFunction, isExact);
  adviseOnOperands(advice, pgoFunction);
  for (const call of pgoFunction.calls) {
    const hasMany = isOften(callsOfRarerTargets(call), pgoFunction);
    advice[call.offset * ADVICE_WORDS + Advice.hasManyCallees] = Number(hasMany);
  }
  adviseFromHints(advice, pgoFunction);
}
