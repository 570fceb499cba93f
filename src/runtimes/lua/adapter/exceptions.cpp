#include "exceptions.h"

namespace {

struct LuaError {
    const void *jump;
};

} // namespace

void spl_throw(const void *jump) {
    throw LuaError{jump};
}

void spl_try(const void *jump, void (*body)(lua_State *, void *), lua_State *L, void *data) {
    try {
        body(L, data);
    } catch (const LuaError &error) {
        if (error.jump != jump) {
            throw; // raised in another state, whose protected call lies further out
        }
    }
}
