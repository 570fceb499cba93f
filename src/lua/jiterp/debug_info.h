/* Tells sessions what was compiled, and which Lua each piece of wasm came from. */
#ifndef SPL_DEBUG_INFO_H
#define SPL_DEBUG_INFO_H

struct spl_code;

/* Now, and to every session that starts while the function lives. */
void spl_report_code(const struct spl_code *code);

#endif
