// Programs that keep to their types for long enough to be specialised, and then change something.
import { Random } from "./random.js";

const SIZES = {
  full: {
    callees: 5,
    changes: [6, 12],
    periods: [13, 29, 61],
    statements: 3,
    runs: 24,
    rounds: 20,
  },
  small: { callees: 1, changes: [2, 3], periods: [5, 7], statements: 1, runs: 2, rounds: 8 },
};

const NEW_VALUES = ["7", "-3", "2.5", "-0.0", "(0/0)", "1e300", "math.mininteger", "'8'", "0"];
const ODD_VALUES = ["nil", "false", "new_object()", "'word'"];

/** What a program starts with. `restore` undoes the changes that would make every round fail. */
const PRELUDE = `
  local whole, real, text, point, list, floor, armed, clock
  local Point, Other = {}, { scale = function(_, by) return by, "other" end }
  function Point:scale(by) return self.x * by end
  function Point.new(x, y) return setmetatable({ x = x, y = y }, Point) end
  local stock_math, stock_type, stock_ipairs, stock_pairs = math, type, ipairs, pairs
  local distant = setmetatable({}, { __index = setmetatable({}, Point) })
  local function restore()
    whole, real, text, armed = 3, 0.75, "hello", false
    Point.__index, Point.__newindex, Point.__metatable, Other.__index = Point, nil, nil, Other
    point, list, floor = Point.new(2, 1.5), { 1, 2, 3, 4 }, stock_math.floor
    math, type, ipairs, pairs = {}, stock_type, stock_ipairs, stock_pairs
    for name, value in pairs(stock_math) do math[name] = value end
    getmetatable("").__index = string
  end
  local function descend(depth, x)
    if depth > 0 then return 1 + descend(depth - 1, x) end
    if armed then disturb() end
    return x
  end
  local Box = {}
  local function box(x) return setmetatable({ value = x }, Box) end
  local function unbox(x) return getmetatable(x) == Box and x.value or x end
  local function pause()
    if armed then disturb() end
    if armed and clock % 3 == 0 and coroutine.isyieldable() then coroutine.yield(clock) end
  end
  function Box.__index(self, key) pause() return self.value end
  function Box.__sub(left, right) pause() return unbox(left) - unbox(right) end
  function Box.__mul(left, right) return unbox(left) * unbox(right), "extra" end
  function Box.__lt(left, right) pause() return unbox(left) < unbox(right) and 0 end
  local function twice(_, count) if count < 2 then return count + 1 end end
  restore()
  clock = 0`;

class Writer {
  /** The names of the numbers in scope, and of the small functions that may be called. */
  locals = [];
  callees = [];

  constructor(seed) {
    this.random = new Random(seed);
  }

  pick(...choices) {
    return this.random.pick(choices);
  }

  leaf() {
    const local = () => this.pick(...this.locals);
    const others = ["whole", "real", "point.x", "point.y", "list[2]", "#list", "#text", "2", "0.5"];
    return this.random.either(local, local, () => this.pick(...others));
  }

  builtin(operand) {
    return this.random.either(
      () => `${this.pick("floor", "math.ceil", "math.abs", "math.sqrt", "math.sin")}(${operand()})`,
      () => `math.${this.pick("min", "max")}(${operand()}, ${operand()})`,
      () => `text:${this.pick("byte(clock % 5 + 1)", "byte()", "len()", "byte(whole, whole)")}`,
      () =>
        `(text:sub(clock % 7, clock % 7) == string.char(${this.pick("104", "whole + 105")}) and 1 or 2)`,
      () =>
        `string.len(text:${this.pick("sub(clock % 4, 3)", "sub(2, whole)", "match('^.?l*', clock % 3)")})`,
      () => `select(${this.pick(1, 2, 3, "'#'")}, 5, text:find("^.?()", clock % 6))`,
      () => `table.remove({ ${operand()}, ${this.pick("3", "nil")} })`,
      () =>
        `(rawget(${this.pick("point", "list", "distant")}, ${this.pick('"x"', "whole", "text")}) or 4)`,
      () => `(getmetatable(${this.pick("point", "text", operand())}) == Point and 1 or 2)`,
      () => `#tostring(${this.pick("whole", "text", "clock")})`,
      () => `#table.concat({ text, "a", text }, ${this.pick("nil", "text")}, clock % 3 + 1)`,
      () => `(select(2, pcall(function() return ${operand()} + point.z.x end)) and 3)`,
      () => `assert(${operand()}${this.pick("", ', "message"')})`,
    );
  }

  /** One call that goes to several functions in turn. */
  variedCallee() {
    const callee = () => this.pick(...this.callees, ...this.callees, "math.max", "pass");
    const callees = this.random.several(2, 5, callee);
    return `({ ${callees} })[clock % ${callees.length} + 1]`;
  }

  metamethod(operand) {
    return this.random.either(
      () => `box(${operand()}).${this.pick("missing", "value")}`,
      () => `(box(${operand()}) ${this.pick("-", "*")} ${this.pick("2", "0.5", operand())})`,
      () => `(${this.pick("2", "0.5", operand())} ${this.pick("-", "*")} box(${operand()}))`,
      () => `(box(${operand()}) ${this.pick("<", ">", "<=")} box(${operand()}) and 1 or 2)`,
    );
  }

  call(depth) {
    const operand = () => this.number(depth - 1);
    const small = () => `${this.pick(...this.callees)}(${this.random.several(2, 3, operand)})`;
    const others = [() => this.builtin(operand), () => `point:scale(${operand()})`];
    const spread = () => `${this.pick(...this.callees)}(table.unpack(list))`;
    const varied = () => `${this.variedCallee()}(${this.random.several(2, 3, operand)})`;
    return this.random.either(
      ...others,
      ...(this.callees.length > 0 ? [small, small, spread, varied] : []),
    );
  }

  condition(depth) {
    const operand = () => this.number(depth - 1);
    return this.random.either(
      () => `${operand()} ${this.pick("<", "<=", ">", "==", "~=")} ${operand()}`,
      () => `clock % ${this.pick(2, 3, 50)} == 0`,
      () => `type(${operand()}) == "number"`,
      () =>
        this.pick(
          "point.z",
          "distant.z",
          "distant.scale",
          "list[5]",
          "point == list",
          "text == 'hello'",
          "text <= 'hello'",
          "text:sub(clock % 3) < text",
          "not armed",
        ),
    );
  }

  number(depth = 2) {
    if (depth <= 0) {
      return this.leaf();
    }
    const operand = () => this.number(depth - 1);
    return this.random.either(
      () => this.leaf(),
      () => `(${operand()} ${this.pick("+", "-", "*", "+", "/")} ${operand()})`,
      () => `(${operand()} ${this.pick("% 7", "// 3", "^ 2", "% whole", "// whole", "% 2.5")})`,
      () => `(${this.condition(depth)} and ${operand()} or ${operand()})`,
      () => this.pick("list[clock % 4 + 1]", "(whole << 2)", "(clock & whole)", `(- ${operand()})`),
      () => `Point.new(${operand()}, ${operand()}).y`,
      () => this.metamethod(operand),
      () => this.call(depth),
      () => this.call(depth),
    );
  }

  statement(depth = 2) {
    const local = this.pick(...this.locals);
    const place = this.pick("real", "point.y", "list[3]", "list[clock % 4 + 1]", "point.w");
    return this.random.either(
      () => `${local} = ${this.number(depth)}`,
      () => `${local} = ${this.number(depth)} % 1000`,
      () => `${place} = ${this.number(depth)}`,
      () => `do local first, second = ${this.call(depth)}; ${local} = second and 1 or first end`,
      () => `if ${this.condition(depth)} then ${local} = ${this.number(1)} end`,
      () => `${local} = descend(clock % 4, ${this.number(1)})`,
      () =>
        `do local open <close> = closable(); local one = 1 end do local p, q = 1, 2; ${local} = q end`,
      () => `if armed then ${this.alarm()} end`,
    );
  }

  alarm() {
    return this.pick(
      "disturb()",
      "note(debug.traceback())",
      "describe_frame(2) describe_frame(3) describe_frame(4)",
      "if coroutine.isyieldable() then note(coroutine.yield(clock)) end",
      "if coroutine.isyieldable() then return coroutine.yield(clock) end",
      "note(pcall(function() assert(clock % 2 == 0, 'odd') end))",
      "if clock % 9 == 0 then error('alarm', clock % 3) end",
      `debug.setlocal(2, 1, ${this.pick(...NEW_VALUES)})`,
      `set_local("x", ${this.pick(...NEW_VALUES)})`,
      "collectgarbage('step')",
    );
  }

  smallFunction() {
    this.locals = ["x", "y"];
    const statements = this.random.several(0, 2, () => this.statement(1));
    const results = this.random.either(
      () => this.number(1),
      () => this.call(1),
      () => `${this.number(1)}, ${this.number(1)}`,
      () => `x, ${this.call(1)}`,
    );
    return `function(x, y${this.pick("", "", "", ", z", ", ...")})\n${statements.join("\n")}\nreturn ${results} end`;
  }

  change(names) {
    const value = () => this.pick(...(this.random.oneIn(6) ? ODD_VALUES : NEW_VALUES));
    const name = this.pick(...names);
    return this.random.either(
      () =>
        `${this.pick("whole", "real", "point.x", "point.y", "point.z", "list[2]")} = ${value()}`,
      () => `debug.setlocal(2, ${this.random.between(2, 4)}, ${value()})`,
      () => `${name}, other_${name} = other_${name}, ${name}`,
      () => `${name} = ${this.pick("math.max", "pass", "new_object()")}`,
      () => "armed = not armed",
      () => "armed = true",
      () => "restore()",
      () =>
        this.pick(
          "floor = stock_math.ceil",
          "math.abs = function(x) return x end",
          "math.min, math.max = math.max, math.min",
          "type = function() return 'other' end",
          "ipairs, pairs = pairs, ipairs",
          `text = ${this.pick("'hi'", "('long'):rep(20)", "''")}`,
          "getmetatable('').__index = { byte = string.len, len = string.byte, sub = string.sub, find = string.find }",
        ),
      () =>
        this.pick(
          "setmetatable(point, Other)",
          "point.scale = Other.scale",
          "point = setmetatable({ a = 1, b = 2, y = 4, c = 3, x = 0.5 }, Point)",
          "point.x = nil; Point.x = 6",
          "point.y = nil; Point.y = 1; Point.__newindex = function() disturb() end",
          "Point.__index = function(_, key) disturb(); return Point[key] end",
          "list = { [1] = 1, [2] = 2.5, [3] = 3, [4] = 4 }",
          "list = setmetatable({ 1, 2 }, { __index = { 5, 6, 7, 8 } })",
          "table.insert(list, 5)",
          "list = setmetatable({ 1, 2, 3 }, { __pairs = stock_ipairs })",
          "Point.__metatable = clock % 2 == 0 and Other or nil",
          "point = setmetatable({ x = 1 }, { __index = setmetatable({ value = 2 }, Box) })",
        ),
    );
  }

  loop(body) {
    return this.random.either(
      () =>
        `for k = 1, ${this.pick("4", "whole", "#list")} do\nb = k\n${body}\nif k > 5 then break end end`,
      () => `for k = ${this.pick("3, 1, -1", "0.5, 2", "1, 6, 2")} do\nb = k\n${body}\nend`,
      () => `for k, v in ipairs({ list[1], list[2], 3 }) do\nb = v\n${body}\nend`,
      () => `for k, v, extra in pairs({ a, b, 3 }) do\nb = extra or v\n${body}\nend`,
      () =>
        `for _, v in ${this.pick("ipairs", "pairs")}(list) do a = v if _ > 5 then break end end\n${body}`,
      () =>
        `for ${this.pick('word in text:gmatch("l()")', "word in generate(2)")} do\nb = word\n${body}\nend`,
      () => `do local seen = {} for k = 1, 3 do table.insert(seen, k) end a = #seen end\n${body}`,
      () =>
        `for k in twice, nil, 0, armed and closable() or nil do\n${body}\nif round == 17 then ${this.pick("break", "return k")} end end`,
      () => body,
    );
  }

  driver({ statements, periods }) {
    this.locals = ["a", "b", "c"];
    const captures = this.random.oneIn(3);
    this.callees = [...this.callees, ...(captures ? ["poke"] : [])];
    const block = () => this.random.several(1, statements, () => this.statement()).join("\n");
    return `function(rounds)
      local a, b, c = 1, 2.5, whole
      ${captures ? "local function poke(x) a, c = c, x return b end" : ""}
      for round = 1, rounds do
        clock = clock + 1
        if clock % ${this.pick(...periods)} == 0 then change() end
        ${block()}
        ${this.loop(block())}
        if round % 5 == 0 then note(a, b, c) end
      end
      return a, b, c
    end`;
  }
}

/** Lua source for `run_program` of harness.lua. */
export function generateDriftingProgram(seed, size = "full") {
  const sizes = SIZES[size];
  const writer = new Writer(seed);
  const definitions = [];
  for (let index = 1; index <= sizes.callees; index++) {
    const bodies = [writer.smallFunction(), writer.smallFunction()];
    definitions.push(`local small${index}, other_small${index} = ${bodies.join(", ")}`);
    writer.callees.push(`small${index}`);
  }
  const changes = writer.random.several(...sizes.changes, () => writer.change(writer.callees));

  return `${PRELUDE}
    disturb_every(${writer.pick(2, 5)}, ${writer.random.between(0, 20)})
    ${definitions.join("\n")}
    local change_count = 0
    local function change(...)
      change_count = change_count % ${changes.length} + 1
      ${changes.map((change, index) => `if change_count == ${index + 1} then ${change} end`).join("\n")}
    end
    local drive = ${writer.driver(sizes)}

    for round = 1, ${sizes.runs} do
      local run = round % 2 == 0 and try or in_coroutine
      run(drive, ${sizes.rounds})
      getmetatable("").__index = string
      end_round(whole, real, rawget(point, "y"), rawget(list, 3))
      if round % 3 == 0 then restore() end
    end`;
}
