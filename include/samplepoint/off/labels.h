/* labels.h, as it vanishes without SAMPLEPOINT_PERF. */
#ifndef SAMPLEPOINT_OFF_LABELS_H
#define SAMPLEPOINT_OFF_LABELS_H

static inline sp_result sp_with_labels(const sp_label *labels, size_t count,
                                       void (*work)(void *context), void *context) {
    (void)labels, (void)count;
    if (work == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    work(context);
    return SP_OK;
}

static inline sp_result sp_pinned_create(const sp_label *labels, size_t count, sp_pinned **set) {
    (void)labels, (void)count;
    if (set == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    *set = NULL;
    return SP_OK;
}

static inline sp_pinned *sp_pinned_capture(void) {
    return NULL;
}

static inline void sp_pinned_release(sp_pinned *set) {
    (void)set;
}

static inline sp_pinned *sp_pinned_enter(sp_pinned *set) {
    (void)set;
    return NULL;
}

static inline void sp_pinned_leave(sp_pinned *outer) {
    (void)outer;
}

#endif
