// The commands, their arguments and their flags, from --help.
import { execFileSync } from "node:child_process";
import { CLI } from "../../trace/support/command.js";

/** The rows under a heading, each as its term and its unwrapped description. */
function rowsOf(command, heading) {
  const help = execFileSync(process.execPath, [CLI, ...command, "--help"], { encoding: "utf8" });
  const section = help.split("\n\n").find((text) => text.startsWith(`${heading}:\n`));
  const rows = section?.split(/\n {2}(?=\S)/).slice(1) ?? [];
  return rows.map((row) => {
    const [term, ...description] = row.trim().split(/\s{2,}/);
    return { term, description: description.join(" ") };
  });
}

/** What a placeholder is called is no promise. */
const anonymous = (text) => text.replace(/<[^>]*>/g, "<>").replace(/\[[^\].]*(\.*)\]/g, "[$1]");

function describeFlags(command) {
  return rowsOf(command, "Options").flatMap(({ term, description }) => {
    const value = /[<[].*/.exec(anonymous(term))?.[0] ?? "";
    const choices = /choices: ([^)]*)/.exec(description)?.[1].match(/"[^"]*"/g) ?? [];
    return term
      .match(/(?<=^|, )-[\w-]+/g)
      .flatMap((flag) => [value, ...choices].map((rest) => [...command, flag, rest].join(" ")));
  });
}

function describeCommand(command) {
  const usages = rowsOf(command, "Commands")
    .map(({ term }) => term.replace(" [options]", ""))
    .filter((usage) => !usage.startsWith("help"));
  return [
    ...describeFlags(command),
    ...usages.flatMap((usage) => [
      [...command, anonymous(usage)].join(" "),
      ...describeCommand([...command, usage.split(" ")[0]]),
    ]),
  ];
}

export function describeCommandLine() {
  return describeCommand([]).map((line) => `cli ${line}`.trim());
}
