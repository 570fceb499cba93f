// The main thread's stack has room for only a few hundred nested calls in QuickJS, and cannot be
// enlarged once Node has started. A Worker's can, and Ctrl-C reaches it in the same way.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { CliError } from "../../base/node/errors.js";
import { forgiving } from "../shared/output.js";
import type { Runner } from "./script.js";

/** Sixteen times SPQ_LARGE_STACK_LIMIT. Only what is used takes memory. */
const STACK_MB = 64;

/** What large-stack-worker.ts is to call. */
export interface Assignment {
  readonly specifier: string;
  readonly exportName: string;
  readonly args: Parameters<Runner>;
}

/** The runner that a module of this folder exports, made to run in a Worker. */
export function onLargeStack(specifier: string, exportName: string): Runner {
  return async (...args) => {
    forgiving(process.stderr); // to which Node pipes what the Worker says
    const worker = new Worker(new URL("./large-stack-worker.js", import.meta.url), {
      workerData: { specifier, exportName, args } satisfies Assignment,
      resourceLimits: { stackSizeMb: STACK_MB },
    });
    try {
      const [exitCode] = (await once(worker, "exit")) as [number];
      return exitCode;
    } catch (error) {
      // An error loses its class on the way.
      throw error instanceof Error && error.name === "CliError"
        ? new CliError(error.message)
        : error;
    }
  };
}
