#include "lprefix.h"

#include "types.h"

/* In the order of the bits. */
static const uint8_t tags[] = {
    LUA_VNIL,         LUA_VFALSE,         LUA_VTRUE,        LUA_VNUMINT,        LUA_VNUMFLT,
    ctb(LUA_VSHRSTR), ctb(LUA_VLNGSTR),   ctb(LUA_VTABLE),  ctb(LUA_VLCL),      LUA_VLCF,
    ctb(LUA_VCCL),    ctb(LUA_VUSERDATA), ctb(LUA_VTHREAD), LUA_VLIGHTUSERDATA,
};

spl_types spl_type_of(const TValue *value) {
    for (size_t bit = 0; bit < sizeof tags; bit++) {
        if (tags[bit] == rawtt(value)) {
            return (spl_types)(1 << bit);
        }
    }
    return TYPE_NIL; /* one of the kinds of it that tables hold */
}

int spl_tag_of(spl_types single) {
    return tags[__builtin_ctz(single)];
}
