/** Options for createLua that put code in each tier. Specialising takes a few calls or rounds. */
export const TIERS = {
  interpreted: { jit: false },
  compiled: { jitThreshold: 0 },
  specialised: { jitThreshold: 4 },
};
