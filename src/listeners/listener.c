#include "listener.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const spn_listener *spn_listener_named(const char *name) {
    static const spn_listener *const all[] = {
        &spn_perf_map_listener, &spn_jitdump_listener,  &spn_gdb_listener,
        &spn_vtune_listener,    &spn_oprofile_listener, NULL,
    };
    const spn_listener *const *each = all;
    while (*each != NULL && strcmp((*each)->name, name) != 0) {
        each++;
    }
    return *each;
}

bool spn_fail(spn_problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}
