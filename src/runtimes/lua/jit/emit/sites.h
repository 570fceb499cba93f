/* Sites and their fuel, and the ways out of generated code. */
#ifndef SPL_EMIT_SITES_H
#define SPL_EMIT_SITES_H

#include "emitter.h"

/* Adds a site for the current instruction to the run. */
spl_site *spl_add_site(spl_emitter *emitter, spl_site_kind kind, int cost);

/* Ends the run. The fuel may run out unnoticed until the next check. */
void emit_pay(spl_emitter *emitter);

/* After a check, when no sample can be due in the runs so far. */
void emit_forget_runs(spl_emitter *emitter);

/*
 * Ends the run, and leaves an `if` open in which the fuel has run out and the sample is taken.
 * If it `ends_round`, registers are saved first: living across that call, they would slow the loop.
 */
void emit_pay_and_check(spl_emitter *emitter, bool ends_round);

/* Saves every register, has a helper do the current instruction, and leaves its result. */
void emit_call_out_for_result(spl_emitter *emitter, spl_import helper);

/* The same, leaving for the interpreter if the helper says so. */
void emit_call_out(spl_emitter *emitter, spl_import helper);

/* After other code has done the current instruction, with every register saved. */
void emit_coming_back(spl_emitter *emitter);

/* A guard has failed: the interpreter does the instruction at the current site. */
void emit_exit(spl_emitter *emitter);

/* Returns `outcome` from the function, with its own frame at `pc`. */
void emit_leave_at(spl_emitter *emitter, int pc, spl_outcome outcome);

/* Ends an attempt with an exit if that is allowed here, and else with a call out. */
void emit_fallback(spl_emitter *emitter, spl_attempt *attempt, spl_import helper);
void emit_exit_on_failure(spl_emitter *emitter, spl_attempt *attempt);

/* As emit_else, after inline code for a call. Returns whether the real call must follow. */
bool emit_else_call(spl_emitter *emitter, spl_attempt *attempt, bool may_exit);

void emit_load_fuel(spl_emitter *emitter);
void emit_store_fuel(spl_emitter *emitter);

/* Calls the helper with the site that LOCAL_SCRATCH holds, and returns its result. */
void emit_last_call_out(spl_emitter *emitter, spl_import helper);

/* Another function may be about to read, or to write, a register through an upvalue. */
void emit_save_captured(spl_emitter *emitter);
void spl_forget_captured(spl_emitter *emitter);

#endif
