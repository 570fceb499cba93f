import { allocateStrings } from "../../record/module/memory.js";
import { sleep } from "../shared/blocking-files.js";
import { type CommandModule, loadCommandModule } from "../shared/command.js";
import { type Runner, runScript } from "../../cli/run/script.js";

/** What src/runtimes/quickjs/host/command_emscripten.c exports. */
interface QuickJSCommandModule extends CommandModule {
  _spq_command_run(argc: number, argv: number): number;
}

/** It needs a large stack. */
export const runQuickJS: Runner = async (script, args, options) => {
  const flavour = options.perf ? "perf" : "plain";
  const module = await loadCommandModule<QuickJSCommandModule>("quickjs", flavour, { sleep });
  const words = ["quickjs", script, ...args];
  const argv = allocateStrings(module, words);
  return runScript(script, options, {
    name: "quickjs",
    module,
    main: () => module._spq_command_run(words.length, argv),
  });
};
