import { onWorkClock, SCENARIOS } from "../../../bench/accuracy/lua.js";
import { testAccuracy } from "../../support/accuracy.js";

/** The harness takes half the tolerance from these, which leaves less of it for chance. */
const hasTinyPhases = ({ phases }) => phases.some(({ ms }) => ms < 0.1);

/** Its few long calls leave more to chance than the other programs do. */
const hasManyArguments = ({ phases }) => phases.some(({ kind }) => kind === "many_arguments");

testAccuracy(onWorkClock, SCENARIOS.filter(hasTinyPhases), 0.25, 12);
testAccuracy(onWorkClock, SCENARIOS.filter(hasManyArguments), 1, 4);
testAccuracy(
  onWorkClock,
  SCENARIOS.filter((each) => !hasTinyPhases(each) && !hasManyArguments(each)),
);
