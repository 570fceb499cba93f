/* The builtins that generated code does itself. It knows them by address, never by name. */
#ifndef SPL_INTRINSICS_H
#define SPL_INTRINSICS_H

#include "lua.h"

typedef enum spl_intrinsic {
    INTRINSIC_NONE,
    INTRINSIC_ASSERT,
    INTRINSIC_TYPE,
    INTRINSIC_SETMETATABLE,
    INTRINSIC_PAIRS,
    INTRINSIC_IPAIRS,
    INTRINSIC_IPAIRS_STEP,
    INTRINSIC_NEXT,
    INTRINSIC_ABS,
    INTRINSIC_CEIL,
    INTRINSIC_FLOOR,
    INTRINSIC_MAX,
    INTRINSIC_MIN,
    INTRINSIC_SQRT,
    INTRINSIC_SIN,
    INTRINSIC_COS,
    INTRINSIC_EXP,
    INTRINSIC_LOG,
    INTRINSIC_BYTE,
    INTRINSIC_LEN,
    INTRINSIC_INSERT,
    INTRINSIC_CHAR,
    INTRINSIC_SUB,
    INTRINSIC_REMOVE,
    INTRINSIC_RAWGET,
    INTRINSIC_GETMETATABLE,
    /* These are called, but may unwind by returning. */
    INTRINSIC_ERROR,
    INTRINSIC_YIELD,
    INTRINSIC_PCALL,
    INTRINSIC_XPCALL,
    INTRINSIC_COUNT
} spl_intrinsic;

/* Null until its library has been opened. */
extern lua_CFunction spl_intrinsic_functions[INTRINSIC_COUNT];

spl_intrinsic spl_intrinsic_of(lua_CFunction function);

#endif
