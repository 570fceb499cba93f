import { checkNumber, checkOptionNames, checkType } from "./options.js";
import type { FrameRunner, FrameWatchOptions } from "./types.js";

const OPTIONS = ["budgetMs", "cooldownSeconds", "onSlowFrame"];
const FRAME_LABEL = "frame";

export interface WatchedSession {
  isRunning(): boolean;
  snapshot(): Uint8Array<ArrayBuffer>;
  setLabel(key: string, value: number | undefined): void;
}

export function watchFrames(session: WatchedSession, options: FrameWatchOptions): FrameRunner {
  checkOptionNames(options, OPTIONS);
  const { budgetMs, cooldownSeconds = 5, onSlowFrame } = options;
  checkNumber("budgetMs", budgetMs, 0, Infinity);
  checkNumber("cooldownSeconds", cooldownSeconds, 0, Infinity);
  checkType("onSlowFrame", onSlowFrame, "function");

  let frameCount = 0;
  let quietUntilMs = -Infinity;

  function endFrame(frameNumber: number, startMs: number): void {
    const endMs = performance.now();
    const frameMs = endMs - startMs;
    session.setLabel(FRAME_LABEL, undefined);
    if (frameMs <= budgetMs || endMs < quietUntilMs) {
      return;
    }
    quietUntilMs = endMs + cooldownSeconds * 1000;
    try {
      onSlowFrame({ trace: session.snapshot(), frameMs, frameNumber });
    } catch (error) {
      console.warn("samplepoint: a slow frame could not be reported:", error);
    }
  }

  return (work) => {
    if (!session.isRunning()) {
      return work();
    }
    const frameNumber = ++frameCount;
    session.setLabel(FRAME_LABEL, frameNumber);
    const startMs = performance.now();
    try {
      return work();
    } finally {
      endFrame(frameNumber, startMs);
    }
  };
}
