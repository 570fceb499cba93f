import { createLua } from "./dist/lua/index.js";
import { runScenario } from "./scenario.js";

globalThis.outcome = await runScenario(createLua);
