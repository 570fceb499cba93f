/*
 * Tolls, which tell where in a run the bell has struck.
 *
 * One check of the fuel covers many inlinees and intrinsics, and no estimate knows which of them
 * waited for memory. So there is a toll wherever the frame changes, and around an instruction that
 * searches, or costs more than a call. It takes no fuel until the bell has struck, and from then on
 * takes SPL_TOLL. The next check counts back from what is missing (adapter/blame.c). A toll makes
 * no call, and so costs its loop no registers.
 *
 * Both the engine and the processor would run a toll before the arithmetic that leads up to it. So
 * it is a branch, on a load whose address depends on the latest number that was computed.
 *
 * The plain build has no tolls.
 */
#ifndef SPL_EMIT_TOLLS_H
#define SPL_EMIT_TOLLS_H

#include "values.h"

#ifdef SAMPLEPOINT_PERF

/* For the site that has just been added. */
void emit_toll_if_due(spl_emitter *emitter, spl_site *site);

/* As emit_define, of register A. */
void emit_define_computed(spl_emitter *emitter, spl_types single);

/* Pushes the fuel's ceiling, as it is once the latest number has been computed. */
void emit_ceiling_once_computed(spl_emitter *emitter);

#else

#define emit_toll_if_due(emitter, site) ((void)0)
#define emit_define_computed(emitter, single) emit_define(emitter, spl_above_a(emitter, 0), single)

#endif

#endif
