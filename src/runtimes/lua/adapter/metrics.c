#include "lprefix.h"

#include "jit/base/code.h"
#include "lstate.h"

size_t spl_heap_size(const void *instance) {
    const global_State *global = instance;
    return gettotalbytes(global);
}

void spl_count_code(const spl_code *code) {
    if (code->given_up == NULL && code->version_count == 1) {
        sp_compiled();
    }
}
