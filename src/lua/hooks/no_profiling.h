/* The hooks of profiling.h, as they vanish from the plain build. */
#ifndef SPL_HOOKS_NO_PROFILING_H
#define SPL_HOOKS_NO_PROFILING_H

#define SPL_REPORT_CODE(code) ((void)0)
#define SPL_REPORT_MISS(code, site) ((void)0)

#define SPL_NAME_BUILTIN(prefix, name, function) ((void)0)
#define SPL_UNNAMED_BUILTIN(function) ((void)0)
#define SPL_HOST_TRAMPOLINE(function) ((void)0)
#define SPL_HOST_PLUMBING(function) ((void)0)
#define SPL_FIELD_SET(L, table, key, value) ((void)0)
#define SPL_KEY_SET(L, table, key, value) ((void)0)
#define SPL_CALL_C(L, function, arguments) (function)(L)

#define SPL_CALL_FROM_C(call, L, func, results) ((void)0)
#define SPL_RESUME_BEGINS(L) ((void)0)
#define SPL_TIMED_BEGINS(label) ((void)0)
#define SPL_RECORD_ENDS() ((void)0)
#define SPL_STATE_CLOSES(L) ((void)0)
#define SPL_JUMP_FIELDS
#define SPL_TRY(jump) ((void)0)
#define SPL_TRY_ENDS(jump) ((void)0)
#define SPL_THROW(L, jump) ((void)0)

#define SPL_OBJECT_ALLOCATED(size, type) ((void)0)
#define SPL_GROWN(old_size, new_size, type) ((void)0)
#define SPL_COLLECTED(kind, global) ((void)0)

#define SPL_SPEND(cost) ((void)0)
#define SPL_DEBIT(cost) ((void)0)
#define SPL_SPEND_ON_FLOAT(cost, number) ((void)0)
#define SPL_MATCH_FIELDS
#define SPL_MATCH_BEGINS(match, pattern_size) ((void)0)
#define SPL_MATCH_MOVES(match, position) ((void)0)
#define SPL_MATCH_BRANCHES(match) ((void)0)
#define SPL_SPEND_ON_SCAN(match, bytes) ((void)0)
#define SPL_SPEND_ON_NUMERAL(text) ((void)0)
#define SPL_EXPECT(count, cost_each) ((void)0)
#define SPL_EXPECT_COPY(bytes) ((void)0)
#define SPL_SETTLE() ((void)0)
#define SPL_WORK(count, cost_each, call) (call)
#define SPL_STRLEN strlen
#define SPL_MEMCHR memchr
#define SPL_MEMCMP memcmp
#define SPL_STRCOLL(left, left_size, right, right_size) strcoll(left, right)

#endif
