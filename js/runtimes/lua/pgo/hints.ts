// Hints let a run compile a function as well as the training run did, without first interpreting
// it.
//
// The jiterpreter specialises code on what it has observed at each instruction: the types of the
// operands and the result, which builtin a call reached, whether a table access met many shapes,
// and how often guards there failed. A hint is that observation, packed into a few words at the end
// of the training run. It leaves out callees and shapes themselves, which are addresses or follow a
// hash seed, and only notes that the best code depends on one.
//
// Counts can be added up, but observations cannot, so a merge keeps the newer run's hints.
// TypeScript never reads inside the words. It stores them with their version, and advice.ts hands
// them back only if the version and the function's length still fit. Otherwise the counts alone
// guide the compiler.
//
// src/runtimes/lua/jit/pgo/guide.c merges each hint with what this run has observed. Where a hot
// instruction depends on a callee or a shape, it waits until the instruction has run once more,
// since code from the hint alone would be slower for ever. Generated code still guards what it
// assumes, so a wrong hint costs time and never changes a result.

/** Of the words that src/runtimes/lua/jit/pgo/hints.c packs. */
export const HINTS_VERSION = 1;
export const HINT_WORDS = 3;
