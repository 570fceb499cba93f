import { CONTROL_FLOW } from "./control-flow.js";
import { Expressions } from "./expressions.js";
import { Random } from "./random.js";
import { SCOPES, SIMPLE_STATEMENTS, returnStatement } from "./statements.js";
import { FUNCTION_COUNT } from "./vocabulary.js";

const MAX_NESTING = 2;

const SIZES = {
  full: { functions: FUNCTION_COUNT, statements: [3, 6], fuelPerRound: 60 },
  small: { functions: 1, statements: [1, 1], fuelPerRound: 6 },
};

/** What the functions that write statements are given. */
function createWriter(seed) {
  const random = new Random(seed);
  const values = new Expressions(random);
  let nesting = 0;
  let labelCount = 0;

  function statement() {
    const nests = nesting <= MAX_NESTING && random.oneIn(nesting + 1);
    return random.pick(nests ? [...CONTROL_FLOW, ...SCOPES] : SIMPLE_STATEMENTS)(writer);
  }

  function block(low = 1, high = 2) {
    nesting++;
    const statements = random.several(low, high, statement);
    nesting--;
    return statements.join("\n");
  }

  function closure(writeBody, parameters = "") {
    const outerHasVarargs = values.hasVarargs;
    values.hasVarargs = parameters.endsWith("...");
    const body = writeBody();
    values.hasVarargs = outerHasVarargs;
    return `function(${parameters})\n${body}\nend`;
  }

  const writer = { random, values, block, closure, newLabel: () => `label${++labelCount}` };
  return writer;
}

/** Past 255 constants, names and numbers no longer fit in instructions and go through registers. */
const MANY_CONSTANTS = `local _ = { ${Array.from({ length: 256 }, (_, index) => index + 0.5)} }`;

function topFunction(writer, statements) {
  const { random, values, block, closure } = writer;
  const body = () => `
    fuel = fuel - 1
    if fuel < 0 then return v1 end
    ${random.oneIn(15) ? MANY_CONSTANTS : ""}
    local i1, i2, n1, n2 = upvalue_integer, fuel, upvalue_number, 1.5
    local s1, t1, o1 = upvalue_string, { 1, nil, 3, x = v2 }, new_object()
    i2, n2 = ${values.integer()}, ${values.number()}
    ${block(...statements)}
    note(i1, i2, n1, n2, s1, v1, v2, t1.x, t1[2])
    ${returnStatement(writer)}`;
  return closure(body, random.pick(["v1, v2", "v1, v2, ..."]));
}

/** Lua source for `run_program` of harness.lua, which supplies the globals that it uses. */
export function generateProgram(seed, size = "full") {
  const { functions, statements, fuelPerRound } = SIZES[size];
  const writer = createWriter(seed);
  const { random } = writer;
  const names = Array.from({ length: FUNCTION_COUNT }, (_, index) => `f${index + 1}`);
  const written = names.slice(0, functions);

  return `
    local fuel, list, record, guarded = 0, { 1, 2, 3, 4 }, { x = 1, y = 2.5 }, new_guarded()
    local upvalue_integer, upvalue_number, upvalue_string = 5, 0.25, "up"
    local upvalue_object, upvalue_any = new_object()
    local ${names.join(", ")}
    global_integer = ${seed}
    disturb_every(${random.pick([3, 11, 1000])}, ${random.between(0, 20)})
    ${written.map((name) => `${name} = ${topFunction(writer, statements)}`).join("\n")}
    ${names
      .slice(functions)
      .map((name) => `${name} = f1`)
      .join("\n")}

    for round, f in ipairs({ ${[...written, ...written, ...written].join(", ")} }) do
      fuel = ${fuelPerRound}
      local run = round % 3 == 0 and try or in_coroutine
      run(f, round, upvalue_any, table.unpack(list, 1, round % 4))
      end_round(upvalue_any, global_any, record.x, record.y, table.unpack(list, 1, 12))
    end`;
}
