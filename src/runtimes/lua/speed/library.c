/* The usual forms of the most called builtins, which read Lua's values and not through its API. */
#include "lprefix.h"

#include "bytes.h"
#include "lctype.h"
#include "lgc.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "patterns.h"

/* Beyond these, Lua's own loops check a limit of time as they go. */
#define MOST_JOINED_ELEMENTS (1 << 16)
#define MOST_JOINED_BYTES (1 << 24)

static int count_arguments(const lua_State *L) {
    return (int)(L->top.p - L->ci->func.p) - 1;
}

static TValue *argument(const lua_State *L, int number) {
    return number <= count_arguments(L) ? s2v(L->ci->func.p + number) : &G(L)->nilvalue;
}

/* Returns false if the argument is there, and is no integer. */
static bool read_optional(const lua_State *L, int number, lua_Integer *integer) {
    const TValue *value = argument(L, number);
    if (ttisinteger(value)) {
        *integer = ivalue(value);
    }
    return ttisinteger(value) || ttisnil(value);
}

static void push_integer(lua_State *L, lua_Integer integer) {
    setivalue(s2v(L->top.p), integer);
    L->top.p++;
}

static void push_string(lua_State *L, TString *string) {
    setsvalue2s(L, L->top.p, string);
    L->top.p++;
}

static int give_results(lua_State *L, int count) {
    luaC_checkGC(L);
    return count;
}

/* ---- table ---- */

/* The first argument, or null unless it is a table with no __len. */
static inline SPL_INLINED Table *list_argument(lua_State *L) {
    const TValue *list = argument(L, 1);
    bool is_plain = ttistable(list) && fasttm(L, hvalue(list)->metatable, TM_LEN) == NULL;
    return is_plain ? hvalue(list) : NULL;
}

int spl_usual_insert(lua_State *L) {
    Table *list = list_argument(L);
    if (list == NULL || count_arguments(L) != 2 ||
        fasttm(L, list->metatable, TM_NEWINDEX) != NULL) {
        return SPL_DECLINED;
    }
    TValue key;
    setivalue(&key, l_castU2S(luaH_getn(list) + 1));
    spl_store(L, list, &key, luaH_getint(list, ivalue(&key)), argument(L, 2));
    return 0;
}

typedef struct range {
    const TValue *first; /* or null */
    int count;
} range;

/* Only elements that Lua would read with no search, since one can move where holes end a list. */
static range range_of(const Table *list, lua_Integer first, lua_Integer last) {
    if (first < 1 || last < first || last > list->alimit) {
        return (range){NULL, 0};
    }
    return (range){&list->array[first - 1], (int)(last - first + 1)};
}

int spl_usual_unpack(lua_State *L) {
    Table *list = list_argument(L);
    lua_Integer first = 1;
    lua_Integer last = 0;
    if (list == NULL || !read_optional(L, 2, &first) || !read_optional(L, 3, &last)) {
        return SPL_DECLINED;
    }
    range elements =
        range_of(list, first, ttisnil(argument(L, 3)) ? l_castU2S(luaH_getn(list)) : last);
    if (elements.first == NULL || elements.count > LUA_MINSTACK) {
        return SPL_DECLINED;
    }
    for (int index = 0; index < elements.count; index++) {
        if (isempty(&elements.first[index])) {
            return SPL_DECLINED;
        }
        setobj2s(L, L->top.p + index, &elements.first[index]);
    }
    L->top.p += elements.count;
    SPL_DEBIT(elements.count * SPL_COST_BYTE);
    return elements.count;
}

static char *append_string(char *end, const TValue *string) {
    size_t size = tsslen(tsvalue(string));
    spl_copy(end, getstr(tsvalue(string)), size);
    return end + size;
}

static void join(char *end, range parts, const TValue *separator) {
    for (int index = 0; index < parts.count; index++) {
        if (index > 0 && ttisstring(separator)) {
            end = append_string(end, separator);
        }
        end = append_string(end, &parts.first[index]);
    }
}

int spl_usual_concat(lua_State *L) {
    Table *list = list_argument(L);
    const TValue *separator = argument(L, 2);
    /* Making the result may run the collector, which would take the elements of a weak table. */
    if (list == NULL || fasttm(L, list->metatable, TM_MODE) != NULL ||
        !(ttisstring(separator) || ttisnil(separator))) {
        return SPL_DECLINED;
    }
    lua_Integer first = 1;
    lua_Integer last = l_castU2S(luaH_getn(list));
    if (!read_optional(L, 3, &first) || !read_optional(L, 4, &last)) {
        return SPL_DECLINED;
    }
    range parts = range_of(list, first, last);
    if (parts.first == NULL || parts.count > MOST_JOINED_ELEMENTS) {
        return SPL_DECLINED;
    }
    SPL_EXPECT(parts.count, SPL_COST_JOINED_ELEMENT);
    uint64_t size = ttisnil(separator) ? 0 : (parts.count - 1ULL) * tsslen(tsvalue(separator));
    for (int index = 0; index < parts.count; index++) {
        if (!ttisstring(&parts.first[index])) {
            return SPL_DECLINED;
        }
        size += tsslen(tsvalue(&parts.first[index]));
    }
    if (size > MOST_JOINED_BYTES) {
        return SPL_DECLINED;
    }

    char buffer[LUAI_MAXSHORTLEN];
    TString *long_result = size > sizeof buffer ? luaS_createlngstrobj(L, size) : NULL;
    join(long_result != NULL ? getlngstr(long_result) : buffer, parts, separator);
    push_string(L, long_result != NULL ? long_result : luaS_newlstr(L, buffer, size));
    return give_results(L, 1);
}

/* ---- string ---- */

int spl_usual_sub(lua_State *L) {
    const TValue *text = argument(L, 1);
    const TValue *start = argument(L, 2);
    lua_Integer last = -1;
    if (!ttisstring(text) || !ttisinteger(start) || !read_optional(L, 3, &last)) {
        return SPL_DECLINED;
    }
    lua_Integer size = tsslen(tsvalue(text));
    lua_Integer first = ivalue(start) < 0 ? size + ivalue(start) + 1 : ivalue(start);
    first = first < 1 ? 1 : first;
    last = last < 0 ? size + last + 1 : last;
    last = last > size ? size : last;
    if (first > last) {
        push_string(L, G(L)->spl_names[SPL_NAME_EMPTY]);
        return 1;
    }
    const char *bytes = getstr(tsvalue(text)) + first - 1;
    push_string(L, luaS_newlstr(L, bytes, (size_t)(last - first + 1)));
    return give_results(L, 1);
}

static void push_found_captures(lua_State *L, const spl_search *search) {
    for (int index = 0; index < search->capture_count; index++) {
        const spl_capture *capture = &search->captures[index];
        if (capture->len == SPL_POSITION_CAPTURE) {
            push_integer(L, capture->init - search->subject + 1);
        } else {
            push_string(L, luaS_newlstr(L, capture->init, (size_t)capture->len));
        }
    }
}

/* A pattern that is kept gives the same as a plain search, if it has no special byte. */
int spl_usual_find(lua_State *L, bool gives_positions) {
    const TValue *subject = argument(L, 1);
    const TValue *pattern = argument(L, 2);
    lua_Integer start = 1;
    if (!ttisstring(subject) || !ttisstring(pattern) || count_arguments(L) > 3 ||
        !read_optional(L, 3, &start) || l_castS2U(start) - 1 > tsslen(tsvalue(subject))) {
        return SPL_DECLINED;
    }
    const char *text = getstr(tsvalue(pattern));
    bool is_anchored = *text == '^';
    const spl_pattern *kept =
        spl_kept_pattern(text + is_anchored, tsslen(tsvalue(pattern)) - is_anchored);
    if (kept == NULL || !kept->is_compiled || kept->capture_count + 2 > LUA_MINSTACK) {
        return SPL_DECLINED;
    }

    spl_capture captures[SPL_MOST_ITEMS];
    const char *bytes = getstr(tsvalue(subject));
    spl_search search = {L, bytes, bytes + tsslen(tsvalue(subject)), captures, bytes + start - 1};
    if (spl_search_with(&search, kept, is_anchored) == SPL_NOT_FOUND) {
        setnilvalue(s2v(L->top.p++));
        return 1;
    }

    StkId results = L->top.p;
    if (gives_positions) {
        push_integer(L, search.match_start - bytes + 1);
        push_integer(L, search.match_end - bytes);
    } else if (search.capture_count == 0) {
        captures[0] = (spl_capture){search.match_start, search.match_end - search.match_start};
        search.capture_count = 1;
    }
    push_found_captures(L, &search);
    return give_results(L, (int)(L->top.p - results));
}

/* ---- The basic library ---- */

/* Scripts often ask whether a word is a number, and the C library is slow to say no. */
int spl_usual_tonumber(lua_State *L) {
    const TValue *value = argument(L, 1);
    if (count_arguments(L) != 1 || !ttisstring(value) ||
        !lislalpha(cast_uchar(*getstr(tsvalue(value))))) {
        return SPL_DECLINED;
    }
    setnilvalue(s2v(L->top.p++));
    return 1;
}

int spl_usual_tostring(lua_State *L) {
    const TValue *value = argument(L, 1);
    if (!(ttisstring(value) || ttisnumber(value)) ||
        spl_metafield(G(L)->mt[ttype(value)], G(L)->spl_names[SPL_NAME_TOSTRING]) != NULL) {
        return SPL_DECLINED;
    }
    TValue *text = s2v(L->top.p++);
    setobj(L, text, value);
    if (ttisnumber(text)) {
        luaO_tostring(L, text);
    }
    return give_results(L, 1);
}
