/* Where Lua hands its most frequent work to speed/, with the same results. */
#ifndef SPL_HOOKS_SPEEDING_H
#define SPL_HOOKS_SPEEDING_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct global_State;
struct lua_State;
struct Table;
struct TString;
struct TValue;
union Node;

#define SPL_SPEED_FIELDS                                                  \
    spl_memory spl_memory;                                                \
    int64_t spl_arena_growth; /* by its doing, under a limit of memory */ \
    struct TString *spl_characters[UCHAR_MAX + 1];

#define SPL_SPEED_OPENS(global)                                           \
    ((global)->spl_memory = SPL_NO_POOLS, (global)->spl_arena_growth = 0, \
     memset((global)->spl_characters, 0, sizeof(global)->spl_characters))

/* ---- Memory ---- */

typedef enum spl_memory {
    SPL_NO_POOLS,
    SPL_POOLS_ALONE,
    SPL_LIMITED_POOLS
} spl_memory;

/* As a lua_Alloc. */
void *spl_reallocate(struct global_State *global, void *block, size_t old_size, size_t new_size);

/*
 * When the allocator is set, and when a chunk is loaded. Until then a state uses no pools, so a
 * host that sets its allocator first sees every block.
 */
void spl_choose_memory(struct global_State *global);

/* ---- Strings of one byte, which lexers make all the time. Each is made once, and kept. ---- */

struct TString *spl_keep_character(struct lua_State *L, struct TString *character);

#define SPL_CHARACTER(L, text, make)                      \
    (G(L)->spl_characters[(unsigned char)*(text)] != NULL \
         ? G(L)->spl_characters[(unsigned char)*(text)]   \
         : spl_keep_character(L, make(L, text, 1)))

/* ---- Tables ---- */

/* For a key that is not there, and a value that is not nil. Returns whether it has been added. */
bool spl_add_key(struct lua_State *L, struct Table *table, const struct TValue *key,
                 const struct TValue *value);

/*
 * Moves `count` elements up or down by one within the table that is the builtin's first argument,
 * if that can be done at once. If not, it pays for the caller to move one.
 */
bool spl_shift_elements(struct lua_State *L, long long from, long long to, long long count);

/* An empty hash part. */
union Node *spl_new_nodes(struct lua_State *L, unsigned count);

/* ---- Tracebacks ---- */

/* Pushes the name that a function has in the loaded modules, which are on top, if it has one. */
bool spl_push_loaded_name(struct lua_State *L, int function_index);

#endif
