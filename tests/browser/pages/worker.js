import { createLua } from "./dist/lua/index.js";
import { runScenario } from "./scenario.js";

postMessage(await runScenario(createLua));
