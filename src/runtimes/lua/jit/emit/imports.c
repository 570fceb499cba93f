#include "lprefix.h"

#include "imports.h"

#include <math.h>

#include "jit/base/dispatch.h"
#include "jit/pgo/counters.h"
#include "jit/base/shortcuts.h"

#define CALL_OUT_FUNCTION(name) (spl_any_function) spl_call_out_##name,
#define CALL_OUT_SIGNATURE(name) SIGNATURE_5_TO_I32,
#define OTHER_FUNCTION(name, function, signature) (spl_any_function)(function),
#define OTHER_SIGNATURE(name, function, signature) signature,

const spl_any_function spl_import_functions[] = {SPL_CALL_OUTS(CALL_OUT_FUNCTION)
                                                     SPL_OTHER_IMPORTS(OTHER_FUNCTION)};
const uint8_t spl_import_signatures[] = {SPL_CALL_OUTS(CALL_OUT_SIGNATURE)
                                             SPL_OTHER_IMPORTS(OTHER_SIGNATURE)};
