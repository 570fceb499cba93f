/* Tells sessions what was compiled, and which Lua each piece of wasm came from. */
#ifndef SPL_DEBUG_INFO_H
#define SPL_DEBUG_INFO_H

struct spl_code;
struct spl_site;

/* Its newest version, or why it was given up. Sessions that start while it lives hear of it too. */
void spl_report_code(const struct spl_code *code);

/* After a guard of the newest version has failed. */
void spl_report_miss(const struct spl_code *code, struct spl_site *site);

/* Failures are written only when their count doubles, so these must come before code is freed. */
void spl_report_latest_misses(const struct spl_code *code);

#endif
