/**
 * Calls a function once its object has been collected. There is one for all guests, and it never
 * dies: if a registry is collected while a report is due, V8 stops every registry in the program
 * for good. So a function that may wait here for long must not hold its guest.
 */
export const finalizers = new FinalizationRegistry<() => void>((finalize) => finalize());
