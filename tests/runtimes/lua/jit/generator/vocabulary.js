// The literals, operators and variables that programs are made of.
const words = (text) => text.trim().split(/\s+/);

// Around the limits of immediate operands, of shifts, of 32 bits, of exact floats and of 64 bits.
export const INTEGERS = words(`
  0 1 2 3 4 7 8 10 (-1) (-2) (-3) (-8) 31 32 63 64 65 (-63) (-64) 127 128 129 (-127) (-128) 255 256
  65536 0x7fffffff 0x80000000 0x100000000 0x100000001 9007199254740993 0x4000000000000000
  0x7fffffffffffffff 0x8000000000000000 0x8000000000000001`);

export const FLOATS = words(`
  0.0 (-0.0) 1.0 (-1.0) 2.0 3.0 0.5 (-2.5) 0.1 64.0 127.0 128.0 1e308 5e-324 9007199254740992.0
  0x1p63 (-0x1p63) (1/0) (-1/0) (0/0)`);

export const NUMERALS = words(`"10" "-3" "0x10" "2.5" "1e2"`);

/** Lua interns strings of up to 40 bytes, and treats longer ones differently everywhere. */
export const LONG_NAME = "a_name_that_is_too_long_for_lua_to_intern_it";
export const STRINGS = [...words(`"" "a" "b" "x" "ab" "${LONG_NAME}"`), ...NUMERALS];
export const FIELDS = [...words("x y z a b ab left right"), LONG_NAME];
export const METHODS = ["own", "inherited", "distant", LONG_NAME];

export const ARITHMETIC = words("+ - * / // % ^");
export const BITWISE = words("& | ~ << >>");
export const ORDER = words("< <= > >=");
export const EQUALITY = words("== ~=");

/** Each is a local of every function, an upvalue, a global or a field, and keeps to its kind. */
export const VARIABLES = {
  integer: words("i1 i2 i1 i2 upvalue_integer global_integer"),
  number: words("n1 n2 n1 n2 upvalue_number"),
  string: words("s1 s1 upvalue_string"),
  any: words("v1 v2 v1 v2 upvalue_any global_any"),
  table: words("t1 t1 record guarded"),
  object: words("o1 o1 upvalue_object"),
};

export const FUNCTION_COUNT = 4;
