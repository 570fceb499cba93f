/* The hooks of profiling.h, with only what limits need left in the plain build. */
#ifndef SPL_HOOKS_NO_PROFILING_H
#define SPL_HOOKS_NO_PROFILING_H

#define SPL_REPORT_CODE(code) ((void)0)
#define SPL_REPORT_MISS(code, site) ((void)0)
#define SPL_REPORT_LATEST_MISSES(code) ((void)0)

#define SPL_NAME_BUILTIN(prefix, name, function) \
    spl_set_cost(function, spl_cost_of_builtin(prefix, name))
#define SPL_UNNAMED_BUILTIN(function) ((void)0)
#define SPL_HOST_TRAMPOLINE(function) ((void)0)
#define SPL_HOST_PLUMBING(function) ((void)0)
#define SPL_FIELD_SET(L, table, key, value) ((void)0)
#define SPL_KEY_SET(L, table, key, value) ((void)0)
#define SPL_CALL_C(L, function, arguments) spl_limit_c_call(L, function, (function)(L))

#define SPL_CALL_FROM_C(call, L, func, results) ((void)0)
#define SPL_RESUME_BEGINS(L) ((void)0)
#define SPL_TIMED_BEGINS(name) ((void)0)
#define SPL_RECORD_ENDS() ((void)0)
#define SPL_STATE_CLOSES(L) ((void)0)
#define SPL_JUMP_FIELDS
#define SPL_TRY(jump) ((void)0)
#define SPL_THROW(L, jump) ((void)0)

#define SPL_OBJECT_ALLOCATED(global, object, size, type) ((void)0)
#define SPL_OBJECT_FREED(object) ((void)0)
#define SPL_TABLE_RESIZED(L, table, old_bytes, new_bytes) ((void)0)
#define SPL_TABLE_GREW(L, table, bytes) ((void)0)
#define SPL_THREAD_RESIZED(thread, change) ((void)0)
#define SPL_FUNCTION_CLOSED(L, proto) ((void)0)
#define SPL_GROWN(old_size, new_size, type) ((void)0)
#define SPL_COLLECTED(kind, global) SPL_NOTE_TIME()
#define SPL_MAJOR_BEGINS(global) ((void)0)
#define SPL_MAJOR_ENDS(global) SPL_NOTE_TIME()
#define SPL_RETURNS_ALL(L) ((void)0)
#define SPL_PROGRAM_EXITS() ((void)0)

#define SPL_LABELS_CAPTURED(L) ((void)0)
#define SPL_LABELS_RELEASED(L) ((void)0)
#define SPL_LABELS_ENTERED(L) ((void)0)
#define SPL_LABELS_LEFT() ((void)0)

#endif
