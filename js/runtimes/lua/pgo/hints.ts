/** Of the words that src/lua/pgo/hints.c packs. */
export const HINTS_VERSION = 1;
export const HINT_WORDS = 3;
