import { onWorkClock, SCENARIOS } from "../../../bench/accuracy/quickjs.js";
import { testAccuracy } from "../../support/accuracy.js";

const INTERVAL_MS = 0.2;

/** On a slow machine, the harness and the gaps between looks would fill much of a short phase. */
const hasShortPhases = ({ phases, periodMs }) => !periodMs && phases.some(({ ms }) => ms < 1);

testAccuracy(onWorkClock(1), SCENARIOS.filter(hasShortPhases), INTERVAL_MS);
testAccuracy(
  onWorkClock(6),
  SCENARIOS.filter((each) => !hasShortPhases(each)),
  INTERVAL_MS,
);
