/* Where Lua hands its most frequent work to speed/, with the same results. */
#ifndef SPL_HOOKS_SPEEDING_H
#define SPL_HOOKS_SPEEDING_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "speed/bytes.h"

struct global_State;
struct lua_State;
struct Table;
struct TString;
struct TValue;
union Node;

/* From a quick way that has done nothing, and leaves the work to Lua's own code. */
#define SPL_DECLINED (-1)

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

/* As luaH_get, with no call for the usual key. */
#define SPL_GET_LIKELY_NAME(table, key) \
    (ttisshrstring(key) ? luaH_getshortstr(table, tsvalue(key)) : luaH_get(table, key))

/* For a key that is not there, and a value that is not nil. Returns whether it has been added. */
bool spl_add_key(struct lua_State *L, struct Table *table, const struct TValue *key,
                 const struct TValue *value);

/*
 * Moves `count` elements up or down by one within the table that is the builtin's first argument,
 * if that can be done at once. If not, it pays for the caller to move one.
 */
bool spl_shift_elements(struct lua_State *L, long long from, long long to, long long count);

/* Sets a key with no metamethod. `entry` is what looking it up has given. */
void spl_store(struct lua_State *L, struct Table *table, const struct TValue *key,
               const struct TValue *entry, struct TValue *value);

bool spl_has_free_node(struct Table *table);

/* Null if the field is nil, or `metatable` is null. */
const struct TValue *spl_metafield(struct Table *metatable, struct TString *name);

/* An empty hash part. */
union Node *spl_new_nodes(struct lua_State *L, unsigned count);

/* ---- Builtins. Each of these returns its count of results, or declines. ---- */

#define SPL_TRY_FIRST(usual_form)                   \
    const int spl_results = (usual_form);           \
    if (luai_likely(spl_results != SPL_DECLINED)) { \
        return spl_results;                         \
    }

int spl_usual_insert(struct lua_State *L);
int spl_usual_unpack(struct lua_State *L);
int spl_usual_concat(struct lua_State *L);
int spl_usual_sub(struct lua_State *L);
int spl_usual_find(struct lua_State *L, bool gives_positions);
int spl_usual_tonumber(struct lua_State *L);
int spl_usual_tostring(struct lua_State *L);

#define SPL_PUSH_TYPE_NAME(L, type) setsvalue2s(L, (L)->top.p++, G(L)->spl_names[type])

/* ---- The debug library ---- */

/* Room for what debug.getinfo gives, which is about two fields for each option. */
#define SPL_FIELDS_OF_INFO(options) (2 * (int)strnlen(options, 8))

/* Pushes the name that a function has in the loaded modules, which are on top, if it has one. */
bool spl_push_loaded_name(struct lua_State *L, int function_index);

#endif
