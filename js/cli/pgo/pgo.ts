import type { Command } from "commander";
import { addPgoCompareCommand } from "./compare.js";
import { addPgoCreateCommand } from "./create.js";

export function addPgoCommand(program: Command): void {
  const pgo = program
    .command("pgo")
    .description("make and compare the PGO profiles that guide Lua's jiterpreter");
  addPgoCreateCommand(pgo);
  addPgoCompareCommand(pgo);
}
