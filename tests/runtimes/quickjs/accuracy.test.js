import { onWorkClock, SCENARIOS } from "../../../bench/accuracy/quickjs.js";
import { testAccuracy } from "../../support/accuracy.js";

const INTERVAL_MS = 0.2;

/** On a slow machine, the harness and the gaps between looks would fill much of a short phase. */
const hasShortPhases = ({ phases, periodMs }) => !periodMs && phases.some(({ ms }) => ms < 1);

/** The harness takes most of the tolerance from these, which leaves less of it for chance. */
const hasTinyPhases = ({ phases }) => phases.some(({ ms }) => ms < 0.1);

testAccuracy(onWorkClock(1), SCENARIOS.filter(hasTinyPhases), INTERVAL_MS, 9);
testAccuracy(
  onWorkClock(1),
  SCENARIOS.filter((each) => hasShortPhases(each) && !hasTinyPhases(each)),
  INTERVAL_MS,
);
testAccuracy(
  onWorkClock(6),
  SCENARIOS.filter((each) => !hasShortPhases(each)),
  INTERVAL_MS,
);
