/* runtime.h, as it vanishes without SAMPLEPOINT_PERF. */
#ifndef SAMPLEPOINT_OFF_RUNTIME_H
#define SAMPLEPOINT_OFF_RUNTIME_H

static inline void sp_walk_add(sp_walk *walk, const sp_frame *frame) {
    (void)walk, (void)frame;
}

static inline uint64_t sp_frame_id(uint64_t id, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    return id;
}

static inline void sp_source_hasher_add(sp_source_hasher *hasher, const void *bytes, size_t size) {
    (void)hasher, (void)bytes, (void)size;
}

static inline uint64_t sp_source_hash(const sp_source_hasher *hasher) {
    (void)hasher;
    return 0;
}

static inline void sp_lmf_push_guest(sp_lmf *record, const sp_runtime *runtime, const void *thread,
                                     const void *frame, const void *position) {
    (void)record, (void)runtime, (void)thread, (void)frame, (void)position;
}

static inline void sp_lmf_push_timed(sp_lmf *record, const char *label) {
    (void)record, (void)label;
}

static inline void sp_lmf_pop(sp_lmf *record) {
    (void)record;
}

static inline sp_lmf *sp_lmf_newest(void) {
    return NULL;
}

static inline void sp_lmf_unwind(sp_lmf *saved) {
    (void)saved;
}

static inline bool sp_lmf_is_running(const void *thread) {
    (void)thread;
    return true;
}

static inline void sp_fuel_spend(int32_t cost) {
    (void)cost;
}

static inline bool sp_fuel_debit(int32_t cost) {
    (void)cost;
    return false;
}

static inline bool sp_should_record_sample(void) {
    return false;
}

static inline void sp_record_sample(void) {
}

static inline void sp_time_until_spend(void) {
}

static inline void sp_allocated(size_t size, const char *type) {
    (void)size, (void)type;
}

static inline void sp_collected(const char *kind, size_t heap_size) {
    (void)kind, (void)heap_size;
}

static inline void sp_instance_opened(const sp_runtime *runtime, const void *instance) {
    (void)runtime, (void)instance;
}

static inline void sp_instance_closes(const void *instance) {
    (void)instance;
}

static inline void sp_compiled(void) {
}

#endif
