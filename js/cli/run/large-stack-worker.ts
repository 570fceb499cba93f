import { workerData } from "node:worker_threads";
import { runScript } from "./script.js";

process.exitCode = await runScript(...(workerData as Parameters<typeof runScript>));
