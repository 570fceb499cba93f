import { workerData } from "node:worker_threads";
import type { Assignment } from "./large-stack.js";
import type { Runner } from "./script.js";

const { specifier, exportName, args } = workerData as Assignment;
const exports = (await import(specifier)) as Record<string, Runner>;
process.exitCode = await exports[exportName]?.(...args);
