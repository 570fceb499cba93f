/*
 * Named scopes make your own C or C++ code show in a profile, nested with the guest's frames.
 *
 *     void step_world(void) {
 *         SP_SCOPE("physics");
 *         ...
 *     }
 *
 * While a session records, a scope reads the clock twice, so it suits work of over a microsecond.
 * Misuse never harms the program: it is counted, and the report shows a warning.
 */
#ifndef SAMPLEPOINT_SCOPE_H
#define SAMPLEPOINT_SCOPE_H

#include "base.h"

typedef struct sp_scope {
    uint32_t id; /* 0 if no scope was begun */
} sp_scope;

/*
 * Copies up to 127 bytes of `name`. With a null name, or inside 128 open scopes, it begins nothing.
 * A guest's error or yield that unwinds through the scope closes it.
 */
SP_API sp_scope sp_scope_begin(const char *name);

/*
 * Ends `scope`, and any that were left open inside it, in which case it returns SP_ERROR_SCOPE. It
 * also returns that, and does nothing, for a scope that has been ended already or that has guest
 * code running inside it. A scope whose id is 0 is accepted.
 */
SP_API sp_result sp_scope_end(sp_scope scope);

/* A scope that lasts to the end of the enclosing block, in C and in C++. It needs Clang or GCC. */
#define SP_SCOPE(name)                                                          \
    __attribute__((cleanup(spi_scope_leaves), unused)) const sp_scope SPI_JOIN( \
        spi_scope_, __LINE__) = sp_scope_begin(name)

/* ---- Private ---- */

#define SPI_JOIN(left, right) SPI_JOIN_EXPANDED(left, right)
#define SPI_JOIN_EXPANDED(left, right) left##right

static inline void spi_scope_leaves(const sp_scope *scope) {
    sp_scope_end(*scope);
}

#ifndef SAMPLEPOINT_PERF
#include "off/scope.h"
#endif

#endif
