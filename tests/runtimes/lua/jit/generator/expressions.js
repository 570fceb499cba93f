import * as words from "./vocabulary.js";

const DEPTH = 2;

/** Writes expressions of a known kind, which seldom raise. Only `reckless` ones often do. */
export class Expressions {
  /** Whether `...` may be used here. */
  hasVarargs = false;

  constructor(random) {
    this.random = random;
  }

  variable(kind) {
    return this.random.pick(words.VARIABLES[kind]);
  }

  #leaf(kind, literals) {
    return this.random.oneIn(2) ? this.variable(kind) : this.random.pick(literals);
  }

  #binary(left, operators, right) {
    return `(${left} ${this.random.pick(operators)} ${right})`;
  }

  #eitherWayRound(one, operators, other) {
    const [left, right] = this.random.oneIn(2) ? [one, other] : [other, one];
    return this.#binary(left, operators, right);
  }

  #shiftCount() {
    return this.random.pick([-65, -64, -63, -1, 0, 1, 5, 32, 63, 64, 65]);
  }

  integer(depth = DEPTH) {
    if (depth <= 0) {
      return this.#leaf("integer", words.INTEGERS);
    }
    const operand = () => this.integer(this.random.between(0, depth - 1));
    const divisor = () => this.random.pick([`(${operand()} | 1)`, "1", "2", "3", "8", "-1", "-4"]);
    return this.random.either(
      operand,
      () => this.#binary(operand(), ["+", "-", "*"], operand()),
      () => this.#binary(operand(), words.BITWISE, operand()),
      () => this.#eitherWayRound(this.variable("integer"), ["<<", ">>"], this.#shiftCount()),
      () => this.#binary(operand(), ["//", "%"], divisor()),
      () => `(${this.random.pick(["-", "~"])} ${operand()})`,
      () => `#${this.random.pick(["list", this.variable("string")])}`,
    );
  }

  number(depth = DEPTH) {
    if (depth <= 0) {
      return this.random.oneIn(3) ? this.integer(0) : this.#leaf("number", words.FLOATS);
    }
    const operand = () => this.number(this.random.between(0, depth - 1));
    return this.random.either(
      operand,
      () => this.integer(depth),
      () => this.#binary(operand(), ["+", "-", "*", "/", "^"], operand()),
      () => this.#eitherWayRound(operand(), words.ARITHMETIC, this.random.pick(words.FLOATS)),
      () => this.#eitherWayRound(operand(), ["+", "*", "/"], this.random.pick(words.NUMERALS)),
      () => `(- ${operand()})`,
    );
  }

  string(depth = DEPTH) {
    const leaf = () => this.#leaf("string", words.STRINGS);
    if (depth <= 0 || this.random.oneIn(2)) {
      return leaf();
    }
    return `(${leaf()} .. ${this.integer(0)} .. ${leaf()}):sub(${this.random.pick([-3, -60])})`;
  }

  condition(depth = DEPTH) {
    const comparisons = [...words.ORDER, ...words.EQUALITY];
    if (depth <= 0) {
      return this.#binary(this.number(0), comparisons, this.number(0));
    }
    const below = depth - 1;
    return this.random.either(
      () => this.#binary(this.number(below), comparisons, this.number(below)),
      () => this.#binary(this.string(below), comparisons, this.string(below)),
      () => this.#binary(this.any(below), words.EQUALITY, this.any(0)),
      () => this.#eitherWayRound(this.variable("object"), comparisons, this.any(0)),
      () => this.#binary(this.condition(below), ["and", "or"], this.condition(below)),
      () => `(not ${this.any(below)})`,
      () => this.variable("any"),
    );
  }

  /** For `list`, whose length is compared, and so must not depend on how strings hash. */
  index() {
    return this.random.either(
      () => String(this.random.between(0, 12)),
      () => `${this.integer(1)} % 20`,
      () => this.integer(0),
      () => "#list + 1",
      () => "2.0",
    );
  }

  /** Can be read and assigned. */
  place() {
    const table = this.variable(this.random.oneIn(4) ? "object" : "table");
    return this.random.either(
      () => this.variable("any"),
      () => `list[${this.index()}]`,
      () => `${table}.${this.random.pick(words.FIELDS)}`,
      () => `${table}[${this.random.between(1, 5)}]`,
      () => `${table}[${this.random.oneIn(2) ? this.integer(0) : this.string(0)}]`,
    );
  }

  table() {
    const fields = this.random.several(0, 2, () => `${this.random.pick(words.FIELDS)} = v1`);
    return `{ ${[`id = ${this.integer(0)}`, ...fields, this.list(0)].join(", ")} }`;
  }

  metamethodResult() {
    const object = this.variable("object");
    const operators = [...words.ARITHMETIC, ...words.BITWISE, ".."];
    return this.random.either(
      () => this.#eitherWayRound(object, operators, this.number(0)),
      () => this.#eitherWayRound(object, operators, this.variable("any")),
      () => `(${this.random.pick(["-", "~", "#"])}${object})`,
    );
  }

  functionName() {
    return `f${this.random.between(1, words.FUNCTION_COUNT)}`;
  }

  call(depth = DEPTH) {
    const values = this.list(depth - 1);
    const method = () => `:${this.random.pick(words.METHODS)}(${this.any(0)})`;
    return this.random.either(
      () => `${this.functionName()}(${values})`,
      () => `pcall(${this.functionName()}, ${values})`,
      () => `pass(${values})`,
      () => `select(${this.random.pick(["'#'", 1, 2])}, ${values})`,
      () => `${this.variable("object")}(${values})`,
      () => `instance${this.random.several(1, 3, method).join("")}`,
    );
  }

  any(depth = DEPTH) {
    if (depth <= 0) {
      return this.random.either(
        () => this.variable("any"),
        () => this.variable(this.random.pick(Object.keys(words.VARIABLES))),
        () => this.random.pick(["nil", "true", "false"]),
        () => this.number(0),
        () => this.string(0),
      );
    }
    return this.random.either(
      () => this.any(0),
      () => this.integer(depth),
      () => this.number(depth),
      () => this.string(depth),
      () => this.condition(depth),
      () => this.place(),
      () => this.table(),
      () => this.metamethodResult(),
      () => this.call(depth),
      () => this.#binary(this.any(depth - 1), ["and", "or"], this.any(depth - 1)),
    );
  }

  /** One or more, of which the last may stand for any number of values. */
  list(depth = DEPTH) {
    const values = this.random.several(1, 3, () => this.any(depth));
    return [...values, ...(this.hasVarargs && this.random.oneIn(2) ? ["..."] : [])].join(", ");
  }

  /** An operation on operands of any kind. */
  reckless() {
    const operators = [...words.ARITHMETIC, ...words.BITWISE, ...words.ORDER];
    const variable = this.variable("any");
    return this.random.either(
      () => this.#binary(this.any(0), [...operators, ".."], this.any(0)),
      () => this.#binary(this.number(0), operators, this.number(0)),
      () => this.#binary(this.integer(0), ["//", "%"], this.integer(0)),
      () => `${this.random.pick(["-", "~"])}${variable}`,
      () => `${variable}${this.random.pick([".x.y", "[1]", "[v2]", "()", ":own()"])}`,
      () => `#${this.variable("number")}`,
    );
  }
}
