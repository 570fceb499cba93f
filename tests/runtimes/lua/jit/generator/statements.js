// Each function writes one statement that is neither a branch nor a loop.

function assignment({ random, values }) {
  return random.either(
    () => `${values.variable("integer")} = ${values.integer()}`,
    () => `${values.variable("number")} = ${values.number()}`,
    () => `${values.variable("string")} = ${values.string()}`,
    () => `${values.variable("any")} = ${values.any()}`,
    () => `t1 = ${values.table()}`,
  );
}

function store({ random, values }) {
  const places = random.several(1, 2, () => values.place());
  return `${places.join(", ")} = ${random.oneIn(3) ? values.table() : values.list(1)}`;
}

function observation({ values }) {
  return `note(${values.list()})`;
}

function call({ values }) {
  return values.call();
}

function attempt({ random, values, closure }) {
  const body = () =>
    random.either(
      () => `return ${values.reckless()}`,
      () => `return ${values.reckless()}`,
      () => `t1[${values.any(0)}] = 1`,
      () => `${values.variable("any")}.x = ${values.any(0)}`,
      () => `for k = ${values.any(0)}, ${values.any(0)}, ${values.any(0)} do return k end`,
      () => `for k in ${values.number(0)} do return k end`,
      () => `local closed <close> = ${values.any(0)}`,
      () => `error(${values.any(0)}, ${random.between(0, 2)})`,
    );
  return `try(${closure(body)})`;
}

function introspection({ random, values }) {
  return random.either(
    () => "disturb()",
    () => "describe_frame(2)",
    () => "note(debug.traceback())",
    () => `set_local("v1", ${values.any(0)})`,
    () => `set_local("i1", ${values.integer(0)})`,
    () => `debug.sethook(hook_for(${random.between(1, 20)}), "${random.pick(["l", "crl"])}")`,
  );
}

/** More values than one SETLIST can address without an extra argument. */
function largeConstructor({ random }) {
  return `list = { ${"i1, ".repeat(random.oneIn(8) ? 310 : random.between(0, 12))}nil, n1 }`;
}

export function returnStatement({ random, values }) {
  return random.either(
    () => "return",
    () => `return (${values.any(1)})`,
    () => `return ${values.variable("any")}`,
    () => `return ${values.list(1)}`,
    () => `return ${values.call()}`,
  );
}

function earlyReturn(writer) {
  return `if fuel % 5 == 0 then ${returnStatement(writer)} end`;
}

export const SIMPLE_STATEMENTS = [
  ...[assignment, store, observation, attempt].flatMap((common) => [common, common, common]),
  call,
  introspection,
  largeConstructor,
  earlyReturn,
];

function closingScope({ block }) {
  return `do\nlocal closed <close> = closable()\n${block()}\nend`;
}

function capturingScope({ values, block }) {
  return `do
    local first, second, third = ${values.list(1)}
    keep(function() first, second = second, { id = i1 }; return first, third end)
    ${block()}
  end`;
}

function nestedFunction(writer) {
  const { random, block, closure } = writer;
  const body = closure(() => `${block()}\n${returnStatement(writer)}`);
  return `${random.pick(["try", "try", "in_coroutine", "through_c", "keep"])}(${body})`;
}

export const SCOPES = [closingScope, capturingScope, nestedFunction];
