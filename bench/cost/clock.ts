/** `now` as a browser gives it, in steps of `stepMs`. With none, or 0, it is left as it is. */
export function inSteps(now: () => number, stepMs = 0): () => number {
  return stepMs === 0 ? now : () => Math.floor(now() / stepMs) * stepMs;
}
