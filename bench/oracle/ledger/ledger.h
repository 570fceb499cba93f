/*
 * Counts the fuel that each function pays, by what it pays for. It is linked into a build in which
 * the runtime notes each payment, and that runtime's part takes the place of its hooks' slow paths.
 */
#ifndef LEDGER_H
#define LEDGER_H

#include <stdint.h>

/* It is compared as bytes, and so has no padding. */
typedef struct ledger_account {
    uint64_t function; /* the address of one of Lua's C functions, or any id */
    const char *expression;
    int32_t line; /* -1 for a C function */
    int32_t column;
    int32_t intrinsic;
} ledger_account;

/* `text` names a script's chunk, or a builtin. It is copied. */
void ledger_enter(ledger_account account, const char *text, double payments, double fuel);

#endif
