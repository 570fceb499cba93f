import { allocateStrings } from "../../record/module/memory.js";
import { sleep } from "../shared/blocking-files.js";
import { type CommandModule, loadCommandModule, type LoadProgram } from "../shared/command.js";

/** What src/runtimes/quickjs/host/command_emscripten.c exports. */
interface QuickJSCommandModule extends CommandModule {
  _spq_command_run(argc: number, argv: number): number;
}

export const loadProgram: LoadProgram = async (script, args, { build }) => {
  const module = await loadCommandModule<QuickJSCommandModule>(build, { sleep });
  const words = ["quickjs", script, ...args];
  const argv = allocateStrings(module, words);
  return {
    name: "quickjs",
    module,
    hasTimers: true,
    main: () => module._spq_command_run(words.length, argv),
  };
};
