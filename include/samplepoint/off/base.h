/* base.h, as it vanishes without SAMPLEPOINT_PERF. */
#ifndef SAMPLEPOINT_OFF_BASE_H
#define SAMPLEPOINT_OFF_BASE_H

static inline const char *sp_result_text(sp_result result) {
    return result == SP_OK ? "success" : "this program was built without SAMPLEPOINT_PERF";
}

#endif
