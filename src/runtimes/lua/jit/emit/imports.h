/* Everything that generated code calls, in the order of its modules' imports. */
#ifndef SPL_IMPORTS_H
#define SPL_IMPORTS_H

#include "jit/base/engine.h"
#include "jit/helpers/helpers.h"
#include "module.h"

#ifdef SPL_TRAINING
#define SPL_TRAINING_IMPORTS(X) X(count_value, spl_count_value, SIGNATURE_3_TO_VOID)
#else
#define SPL_TRAINING_IMPORTS(X)
#endif

/* Each is a name, a function and its signature. */
#define SPL_OTHER_IMPORTS(X)                                         \
    X(dispatch, spl_dispatch, SIGNATURE_3_TO_VOID)                   \
    X(look_up, spl_shortcut_look_up, SIGNATURE_3_TO_I32)             \
    X(inherit, spl_shortcut_inherit, SIGNATURE_3_TO_I32)             \
    X(raw_get, spl_shortcut_raw_get, SIGNATURE_3_TO_I32)             \
    X(metatable, spl_shortcut_metatable, SIGNATURE_2_TO_I32)         \
    X(has_own_pairs, spl_shortcut_has_own_pairs, SIGNATURE_2_TO_I32) \
    X(store, spl_shortcut_store, SIGNATURE_4_TO_I32)                 \
    X(append, spl_shortcut_append, SIGNATURE_3_TO_I32)               \
    X(pop, spl_shortcut_pop, SIGNATURE_2_TO_I32)                     \
    X(set_metatable, spl_shortcut_set_metatable, SIGNATURE_3_TO_I32) \
    X(length, spl_shortcut_length, SIGNATURE_2_TO_I32)               \
    X(equal, spl_shortcut_equal, SIGNATURE_3_TO_I32)                 \
    X(sorts_before, spl_shortcut_sorts_before, SIGNATURE_3_TO_I32)   \
    X(next, spl_shortcut_next, SIGNATURE_3_TO_I32)                   \
    X(barrier, spl_shortcut_barrier, SIGNATURE_3_TO_VOID)            \
    X(modulo, spl_shortcut_modulo, SIGNATURE_2_F64_TO_F64)           \
    X(power, spl_shortcut_power, SIGNATURE_2_F64_TO_F64)             \
    X(sin, sin, SIGNATURE_F64_TO_F64)                                \
    X(cos, cos, SIGNATURE_F64_TO_F64)                                \
    X(exp, exp, SIGNATURE_F64_TO_F64)                                \
    X(log, log, SIGNATURE_F64_TO_F64)                                \
    SPL_TRAINING_IMPORTS(X)

#define SPL_NUMBER_CALL_OUT(name) IMPORT_##name,
#define SPL_NUMBER_OTHER(name, function, signature) IMPORT_##name,

typedef enum spl_import {
    SPL_CALL_OUTS(SPL_NUMBER_CALL_OUT) SPL_OTHER_IMPORTS(SPL_NUMBER_OTHER) IMPORT_COUNT
} spl_import;

extern const spl_any_function spl_import_functions[IMPORT_COUNT];
extern const uint8_t spl_import_signatures[IMPORT_COUNT];

#endif
