import { isatty } from "node:tty";
import { allocateStrings } from "../host/memory.js";
import { configureJit, type JitModule } from "../lua/jit.js";
import { type CommandModule, loadCommandModule } from "./command-module.js";
import { startPgo } from "./run-pgo.js";
import { type Runner, runScript } from "./run-script.js";

const STDOUT = 1;

/** What src/lua/host/command.c exports. */
interface LuaCommandModule extends CommandModule, JitModule {
  _spl_command_run(argc: number, argv: number, environment: number, isTerminal: boolean): number;
  _spl_command_flush(): void;
}

/** The `lua` command, with this process's environment. */
export const runLua: Runner = async (script, args, options) => {
  const trains = options.instrument !== undefined || options.branchRecords === true;
  const profiling = trains ? "training" : "perf";
  const module = await loadCommandModule<LuaCommandModule>(
    "lua",
    options.perf ? profiling : "plain",
  );
  configureJit(module, options);
  const outputs = startPgo(module, options);

  const looksLikeOption = script.startsWith("-") && script !== "-";
  const words = ["lua", looksLikeOption ? `./${script}` : script, ...args];
  const variables = Object.entries(process.env).map(([name, value]) => `${name}=${value ?? ""}`);
  const argv = allocateStrings(module, words);
  const environment = allocateStrings(module, variables);

  return runScript(script, options, {
    name: "lua",
    module,
    outputs,
    main: () => module._spl_command_run(words.length, argv, environment, isatty(STDOUT)),
    flush: () => {
      module._spl_command_flush();
    },
  });
};
