/* The hooks that only the perf build has. */
#ifndef SPL_HOOKS_PROFILING_H
#define SPL_HOOKS_PROFILING_H

#include "adapter/builtins.h"
#include "adapter/frames.h"
#include "adapter/heap.h"
#include "jit/debug_info.h"
#include "adapter/registration.h"
#include "samplepoint/labels.h"

#define SPL_REPORT_CODE(code) spl_report_code(code)
#define SPL_REPORT_MISS(code, site) spl_report_miss(code, site)
#define SPL_REPORT_LATEST_MISSES(code) spl_report_latest_misses(code)

/* ---- C functions ---- */

#define SPL_NAME_BUILTIN(prefix, name, function) spl_register_builtin(prefix, name, function)
#define SPL_CALL_C(L, function, arguments) spl_call_c(L, function, arguments)
#define SPL_UNNAMED_BUILTIN(function) spl_register(function, SPL_NO_FRAME, SPL_COST_BUILTIN)
#define SPL_HOST_TRAMPOLINE(function) spl_register(function, SPL_NAMED_BY_UPVALUE, SPL_IS_TIMED)
#define SPL_HOST_PLUMBING(function) spl_register(function, SPL_NO_FRAME, SPL_IS_TIMED)
#define SPL_FIELD_SET(L, table, key, value) \
    (spl_is_c_function(value) || ttistable(value) ? spl_field_set(L, table, key, value) : (void)0)
/* Scripts get here too, through rawset, so a table that they store is not searched. */
#define SPL_KEY_SET(L, table, key, value)                       \
    (spl_is_c_function(value) && ttisstring(key)                \
         ? spl_field_set(L, table, getstr(tsvalue(key)), value) \
         : (void)0)

/* ---- LMF records ---- */

/* Spending first keeps the caller's timed work from running on into the callee. */
#define SPL_CALL_FROM_C(call, L, func, results)            \
    do {                                                   \
        if (l_unlikely(!sp_lmf_is_running(L))) {           \
            spl_call_under_record(call, L, func, results); \
            return;                                        \
        }                                                  \
        SPL_SPEND(SPL_COST_CALL_FROM_C);                   \
    } while (0)

#define SPL_RESUME_BEGINS(L) \
    sp_lmf spl_record;       \
    sp_lmf_push_guest(&spl_record, &spl_runtime, L, &(L)->base_ci, NULL)

#define SPL_TIMED_BEGINS(name) \
    sp_lmf spl_record;         \
    sp_lmf_push_timed(&spl_record, name)

/* The sampler may put back fuel from before a limit was passed. */
#define SPL_RECORD_ENDS() (sp_lmf_pop(&spl_record), SPL_IS_STOPPING ? spl_tick_soon() : (void)0)

/* Lua has a hook of its own for a state that has just opened. */
#define luai_userstateopen(L) sp_instance_opened(&spl_runtime, G(L))
#define SPL_STATE_CLOSES(L) (spl_drop_records_of(L), sp_instance_closes(G(L)))

/* Errors and yields longjmp past the pops. */
#define SPL_JUMP_FIELDS sp_lmf *spl_head;
#define SPL_TRY(jump) ((jump)->spl_head = sp_lmf_newest())

/* Unwinding takes microseconds. With nowhere to jump to Lua panics, and a panic function may jump
 * anywhere. */
#define SPL_THROW(L, jump)                             \
    do {                                               \
        const struct lua_longjmp *spl_target = (jump); \
        if (spl_target != NULL) {                      \
            sp_lmf_unwind(spl_target->spl_head);       \
            sp_time_until_spend();                     \
        } else {                                       \
            spl_drop_records_of(L);                    \
        }                                              \
    } while (0)

/* ---- The heap. Only growth counts, so the bytes add up to what Lua itself counts. ---- */

#define SPL_ALLOCATED(global, object, size, type)                                              \
    (sp_block_allocated(global, object, size, type) ? (void)((object)->marked |= SPL_FOLLOWED) \
                                                    : (void)0)
#define SPL_OBJECT_ALLOCATED(global, object, size, type) \
    SPL_ALLOCATED(global, object, size, (type) == LUA_TPROTO ? "bytecode" : ttypename(type))
#define SPL_OBJECT_FREED(object) \
    (l_unlikely((object)->marked & SPL_FOLLOWED) ? sp_block_freed(object) : (void)0)

#define SPL_RESIZED(global, object, old_size, new_size, type)                               \
    ((new_size) > (old_size) ? SPL_ALLOCATED(global, object, (new_size) - (old_size), type) \
     : (object)->marked & SPL_FOLLOWED ? sp_block_shrank(object, old_size, new_size)        \
                                       : (void)0)
#define SPL_TABLE_BYTES(table, array_size) \
    (allocsizenode(table) * sizeof(Node) + (array_size) * sizeof(TValue))
#define SPL_TABLE_RESIZED(L, table, old_bytes, new_bytes) \
    SPL_RESIZED(G(L), table, sizeof(Table) + (old_bytes), sizeof(Table) + (new_bytes), "table")
#define SPL_TABLE_GREW(L, table, bytes) SPL_ALLOCATED(G(L), table, bytes, "table")
#define SPL_THREAD_RESIZED(thread, change) spl_thread_resized(thread, change)
#define SPL_FUNCTION_CLOSED(L, proto) spl_function_closed(L, proto)
/* For memory that no object owns. */
#define SPL_GROWN(old_size, new_size, type) \
    ((new_size) > (old_size) ? sp_allocated((new_size) - (old_size), type) : (void)0)

#define SPL_COLLECTED(kind, global) (sp_collected(kind, gettotalbytes(global)), SPL_NOTE_TIME())
#define SPL_MAJOR_BEGINS(global) sp_whole_collection_begins(global)
#define SPL_MAJOR_ENDS(global) (sp_whole_collection_ends(global), SPL_COLLECTED("major", global))

#define SPL_RETURNS_ALL(L) \
    (l_unlikely((L)->ci->previous == spl_script.caller) ? spl_script_returns(L) : (void)0)
#define SPL_PROGRAM_EXITS() (spl_script.on_end != NULL ? spl_script.on_end() : (void)0)

/* ---- Labels, which a coroutine keeps from where it was made ---- */

#define SPL_LABELS_CAPTURED(L) ((L)->spl_labels = sp_pinned_capture())
#define SPL_LABELS_RELEASED(L) sp_pinned_release((L)->spl_labels)

/* One that was made under none runs under those of its resumer. */
#define SPL_LABELS_ENTERED(L)                            \
    const bool spl_has_labels = (L)->spl_labels != NULL; \
    sp_pinned *spl_outer_labels = spl_has_labels ? sp_pinned_enter((L)->spl_labels) : NULL
#define SPL_LABELS_LEFT() (spl_has_labels ? sp_pinned_leave(spl_outer_labels) : (void)0)

#endif
