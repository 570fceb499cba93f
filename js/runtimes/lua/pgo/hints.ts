/** Of the words that src/runtimes/lua/jit/pgo/hints.c packs. */
export const HINTS_VERSION = 1;
export const HINT_WORDS = 3;
