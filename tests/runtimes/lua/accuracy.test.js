import { onWorkClock, SCENARIOS } from "../../../bench/accuracy/lua.js";
import { testAccuracy } from "../../support/accuracy.js";

const INTERVAL_MS = 0.25;

testAccuracy(onWorkClock, SCENARIOS, INTERVAL_MS);
