import type { Command } from "commander";
import { addPgoCompareCommand } from "./pgo-compare.js";
import { addPgoCreateCommand } from "./pgo-create.js";

export function addPgoCommand(program: Command): void {
  const pgo = program
    .command("pgo")
    .description("make and compare the profiles that guide Lua's jiterpreter");
  addPgoCreateCommand(pgo);
  addPgoCompareCommand(pgo);
}
