// Each function writes one branch or loop. Every loop has few rounds, or spends the global fuel.
const SPEND = "fuel = fuel - 1";

const COUNTED_RANGES = [
  "1, 9",
  "3, 3",
  "1, 0",
  "6, 1, -1",
  "1, 20, 3",
  "1, 4.5",
  "1.0, 4",
  "0, 1, 0.25",
  "2, -1, -0.75",
  "i1 % 3, i2 % 9",
  "math.maxinteger - 3, math.maxinteger",
  "math.maxinteger - 3, 1e100, 2",
  "math.mininteger + 3, math.mininteger, -1",
  "math.mininteger, math.maxinteger, math.maxinteger",
];

function branch({ random, values, block }) {
  const arms = random.several(1, 3, () => `if ${values.condition()} then\n${block()}\n`);
  return `${arms.join("else")}${random.oneIn(2) ? `else\n${block()}\n` : ""}end`;
}

function loopBody({ random, values, block, newLabel }) {
  const next = newLabel();
  const exit = random.pick(["break", `goto ${next}`]);
  if (random.oneIn(2)) {
    return block();
  }
  return `${block()}\nif ${values.condition(1)} then ${exit} end\n${block()}\n::${next}::`;
}

function countedFor(writer) {
  const use = writer.random.pick(["n1 = k", "note(k)", "keep(function() return k end)", "k = v1"]);
  return `for k = ${writer.random.pick(COUNTED_RANGES)} do\n${use}\n${loopBody(writer)}\nend`;
}

function arbitraryFor({ random, values, block }) {
  const range = [
    values.number(0),
    values.number(0),
    ...(random.oneIn(2) ? [values.number(0)] : []),
  ];
  return `for k = ${range.join(", ")} do
    note(k)
    ${block()}
    ${SPEND}
    if fuel % 8 == 0 or fuel < 0 then break end
  end`;
}

function genericFor(writer) {
  const iterator = writer.random.pick([
    "ipairs({ i1, n1, v1, s1 })",
    "pairs({ 10, 20, 30 })",
    "next, {}",
    "count_to, 5, 0",
    "count_to, i1 % 3, 0, closable()",
    "count_to, 4, 0, false",
    "generate(4)",
    "('a1b2'):gmatch('(%a)(%d)')",
  ]);
  const names = writer.random.pick(["k", "k, v", "k, v, third, fourth"]);
  return `for ${names} in ${iterator} do\nnote(${names})\n${loopBody(writer)}\nend`;
}

function whileLoop(writer) {
  const condition = `fuel > 0 and (fuel % 8 ~= 0 or ${writer.values.condition(1)})`;
  return `while ${condition} do\n${SPEND}\n${loopBody(writer)}\nend`;
}

function repeatLoop({ random, values, block }) {
  return `repeat
    local seen = ${values.any(1)}
    ${random.pick(["", "keep(function() return seen end)"])}
    ${SPEND}
    ${block()}
  until fuel < 0 or fuel % 4 == 0 and seen or ${values.condition(0)}`;
}

/** Jumps between labels at random, which makes loops that overlap or have several entries. */
function tangle({ random, values, block, newLabel }) {
  const labels = random.several(2, 5, newLabel);
  const jump = () => {
    const condition = random.oneIn(2) ? values.condition(1) : `fuel % ${random.between(2, 5)} > 0`;
    const attempt = `${SPEND}\nif fuel > 0 and ${condition} then goto ${random.pick(labels)} end`;
    return random.oneIn(4) ? `for _ = 1, 3 do\n${attempt}\nend` : attempt;
  };
  const sections = labels.map(
    (label) => `::${label}::\nnote("${label}")\n${random.oneIn(2) ? block() : ""}\n${jump()}`,
  );
  return `do\n${jump()}\n${sections.join("\n")}\nend`;
}

export const CONTROL_FLOW = [
  branch,
  countedFor,
  arbitraryFor,
  genericFor,
  whileLoop,
  repeatLoop,
  tangle,
];
