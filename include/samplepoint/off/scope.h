/* scope.h, as it vanishes without SAMPLEPOINT_PERF. */
#ifndef SAMPLEPOINT_OFF_SCOPE_H
#define SAMPLEPOINT_OFF_SCOPE_H

static inline sp_scope sp_scope_begin(const char *name) {
    (void)name;
    const sp_scope none = {0};
    return none;
}

static inline sp_result sp_scope_end(sp_scope scope) {
    (void)scope;
    return SP_OK;
}

#endif
