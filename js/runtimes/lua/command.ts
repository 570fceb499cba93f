import { existsSync, readFileSync } from "node:fs";
import { isatty } from "node:tty";
import { allocateStrings } from "../../record/module/memory.js";
import {
  type CommandModule,
  type CommandOptions,
  type HostedProgram,
  loadCommandModule,
} from "../shared/command.js";
import { configureJit, type JitModule, type JitOptions } from "./jit.js";

const STDOUT = 1;

/** What src/runtimes/lua/host/command.c exports. */
interface LuaCommandModule extends CommandModule, JitModule {
  _spl_command_run(argc: number, argv: number, environment: number, isTerminal: boolean): number;
  _spl_command_flush(): void;
}

/** Node replaces bytes that are not UTF-8 in its arguments and environment. Linux still has them. */
function rawWordsOf(list: "cmdline" | "environ"): Buffer[] {
  const path = `/proc/self/${list}`;
  const words = existsSync(path) ? readFileSync(path, "latin1").split("\0").slice(0, -1) : [];
  return words.map((word) => Buffer.from(word, "latin1"));
}

/** The script's own arguments are the last of this process's. */
function argumentBytes(args: readonly string[]): (Buffer | string)[] {
  const raw = rawWordsOf("cmdline");
  return args.map((text, index) => {
    const bytes = raw.at(index - args.length);
    return bytes?.toString() === text ? bytes : text;
  });
}

function environmentBytes(): (Buffer | string)[] {
  const raw = new Map(rawWordsOf("environ").map((bytes) => [bytes.toString(), bytes]));
  return Object.entries(process.env)
    .map(([name, value]) => `${name}=${value ?? ""}`)
    .map((text) => raw.get(text) ?? text);
}

/** The `lua` command, with this process's environment. */
export async function loadProgram(
  script: string,
  args: readonly string[],
  options: CommandOptions & JitOptions,
): Promise<HostedProgram> {
  const module = await loadCommandModule<LuaCommandModule>(options.build);
  configureJit(module, options);

  const looksLikeOption = script.startsWith("-") && script !== "-";
  const words = ["lua", looksLikeOption ? `./${script}` : script, ...argumentBytes(args)];
  const argv = allocateStrings(module, words);
  const environment = allocateStrings(module, environmentBytes());

  return {
    name: "lua",
    module,
    hasTimers: false,
    main: () => module._spl_command_run(words.length, argv, environment, isatty(STDOUT)),
    flush: () => module._spl_command_flush(),
  };
}
