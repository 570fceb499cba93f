/** In the order of lopcodes.h. */
export const OPCODES = `
  MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP
  GETTABLE GETI GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK
  DIVK IDIVK BANDK BORK BXORK SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR MMBIN
  MMBINI MMBINK UNM BNOT NOT LEN CONCAT CLOSE TBC JMP EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET
  CALL TAILCALL RETURN RETURN0 RETURN1 FORLOOP FORPREP TFORPREP TFORCALL TFORLOOP SETLIST CLOSURE
  VARARG VARARGPREP EXTRAARG`
  .trim()
  .split(/\s+/);

const HEADER_SIZE = 32;
const NUMBER_TAGS = [0x03, 0x13];
const STRING_TAGS = [0x04, 0x14];

/** The opcodes in a chunk from `string.dump(f, true)`, whose format is that of ldump.c. */
export function opcodesIn(dump) {
  const opcodes = new Set();
  let position = HEADER_SIZE;

  function skip(size) {
    position += size;
  }
  function readSize() {
    let size = 0;
    do {
      size = size * 128 + (dump[position] & 0x7f);
    } while (dump[position++] < 0x80);
    return size;
  }
  function readList(readItem) {
    Array.from({ length: readSize() }, readItem);
  }
  function readInstruction() {
    opcodes.add(OPCODES[dump[position] & 0x7f]);
    skip(4);
  }
  function skipConstant() {
    const tag = dump[position++];
    if (NUMBER_TAGS.includes(tag)) {
      skip(8);
    } else if (STRING_TAGS.includes(tag)) {
      skip(readSize() - 1);
    }
  }
  function readFunction() {
    skip(1); // no source name
    readSize(); // the first and the last line
    readSize();
    skip(3); // parameters, varargs and stack size
    readList(readInstruction);
    readList(skipConstant);
    readList(() => skip(3)); // upvalues
    readList(readFunction);
    skip(4); // four empty lists of debug information
  }

  readFunction();
  return opcodes;
}
