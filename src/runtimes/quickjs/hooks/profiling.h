/* The hooks that only the perf build has. Their functions are in ../adapter. */
#ifndef SPQ_HOOKS_PROFILING_H
#define SPQ_HOOKS_PROFILING_H

#include "fuel.h"
#include "porting.h"
#include "quickjs.h"
#include "samplepoint/heap.h"
#include "samplepoint/labels.h"
#include "samplepoint/private/struck.h"
#include "samplepoint/runtime.h"

#define SPQ_RUNTIME_FIELDS \
    sp_lmf spq_cascade;    \
    spq_ghost spq_ghost;   \
    spq_ghost spq_recipient;

/* ---- The interpreter ---- */

/* As spq_look, for a sample that goes to some instruction of the run. */
__attribute__((cold)) void spq_look_in_run(JSRuntime *rt, const uint8_t *start, const uint8_t *end,
                                           uint32_t last_cost);

#define SPQ_LOOK_IN_RUN(last_cost) spq_look_in_run(rt, spq_run, pc, last_cost)
#define SPQ_NOTE_INSTRUCTION(address) spi_note_instruction((uintptr_t)(address))

/* Making a frame is the caller's work, and so is a strike that came meanwhile. */
#define SPQ_BEFORE_PUSH() (unlikely(spi_fuel_ceiling == 0) ? spq_look() : (void)0)

/* ---- LMF records ---- */

/* The sampler keeps apart the fuel of metered and of timed work, so these settle and refuel. */
void spq_push_timed(sp_lmf *record, const char *label);
void spq_pop_record(sp_lmf *record);

JSValue spq_call_under_record(JSContext *ctx, JSValueConst function, JSValueConst this_value,
                              JSValueConst new_target, int argc, JSValueConst *argv, int flags);
JSValue spq_construct_under_record(JSContext *ctx, JSValueConst function, JSValueConst new_target,
                                   int argc, JSValueConst *argv, int flags);
int spq_execute_job_under_record(JSRuntime *rt, JSContext **job_context);

/* Only the interpreter calls with no flags, and it is under a record. */
#define SPQ_CALL_BEGINS()                                                                    \
    if (flags != 0 && unlikely(!sp_lmf_is_running(rt))) {                                    \
        return spq_call_under_record(caller_ctx, func_obj, this_obj, new_target, argc, argv, \
                                     flags);                                                 \
    }

/* The same, sooner, since a frame of the interpreter takes much of the engine's stack. */
#define SPQ_HOST_MAY_CALL()                                                             \
    if (unlikely(!sp_lmf_is_running(ctx->rt))) {                                        \
        return spq_call_under_record(ctx, func_obj, this_obj, JS_UNDEFINED, argc, argv, \
                                     JS_CALL_FLAG_COPY_ARGV);                           \
    }

#define SPQ_CONSTRUCTION_BEGINS()                                                        \
    if (unlikely(!sp_lmf_is_running(ctx->rt))) {                                         \
        return spq_construct_under_record(ctx, func_obj, new_target, argc, argv, flags); \
    }

#define SPQ_JOB_BEGINS()                               \
    if (!sp_lmf_is_running(rt)) {                      \
        return spq_execute_job_under_record(rt, pctx); \
    }

#define SPQ_TIMED_BEGINS(name) \
    sp_lmf spq_record;         \
    spq_push_timed(&spq_record, name)

#define SPQ_TIMED_ENDS() spq_pop_record(&spq_record)

/* Times the rest of the block, which calls the host. */
#define SPQ_BLOCK_IS_TIMED()                                    \
    __attribute__((cleanup(spq_pop_record))) sp_lmf spq_record; \
    spq_push_timed(&spq_record, NULL)

/* ---- The ghost: see ../adapter/ghost_impl.h ---- */

struct JSJobEntry;
struct JSStackFrame;

typedef struct spq_ghost {
    struct JSObject *function; /* null if there is no ghost */
    const uint8_t *position;
    const struct JSStackFrame *caller;
} spq_ghost;

void spq_ghost_for_call(JSRuntime *rt, JSValueConst function);
void spq_ghost_for_frame(JSRuntime *rt, const struct JSStackFrame *frame);
void spq_end_ghost(JSRuntime *rt);
void spq_frame_is_freed(JSRuntime *rt, const struct JSStackFrame *frame);

SPQ_INLINE static inline void spq_end_ghost_of(JSRuntime *const *rt) {
    spq_end_ghost(*rt);
}

#define SPQ_BLOCK_HAS_GHOST_OF(rt, function)                                   \
    __attribute__((cleanup(spq_end_ghost_of))) JSRuntime *const spq_rt = (rt); \
    spq_ghost_for_call(spq_rt, function)

#define SPQ_GHOST_FOR_FRAME(rt, frame) spq_ghost_for_frame(rt, frame)
#define SPQ_GHOST_ENDS(rt) ((rt)->spq_ghost.function != NULL ? spq_end_ghost(rt) : (void)0)
#define SPQ_FRAME_FREED(rt, frame) spq_frame_is_freed(rt, frame)

/*
 * Who asked for a job that adopts a promise. It holds no function, whose variables would then be
 * freed later than in the plain build. Other jobs have undefined.
 */
typedef struct spq_origin {
    JSValue code;
    JSValue name;
    const uint8_t *position;
} spq_origin;

void spq_note_origin(JSRuntime *rt, struct JSJobEntry *job, JSJobFunc *work);
void spq_free_origin(JSRuntime *rt, const spq_origin *origin);

#define SPQ_ORIGIN_FIELDS spq_origin spq_origin;
#define SPQ_ORIGIN_NOTED(rt, job, work) spq_note_origin(rt, job, work)
#define SPQ_ORIGIN_FREED(rt, job) spq_free_origin(rt, &(job)->spq_origin)

/* `origin` is a copy of the job's. `shapeless` is room for an object that describes it. */
void spq_ghost_for_job(JSRuntime *rt, const struct JSJobEntry *job, spq_origin *origin,
                       struct JSObject *shapeless);

#define SPQ_GHOST_FOR_JOB(rt, job)                 \
    spq_origin spq_job_origin = (job)->spq_origin; \
    JSObject spq_shapeless;                        \
    spq_ghost_for_job(rt, job, &spq_job_origin, &spq_shapeless)
#define SPQ_GHOST_FOR_JOB_ENDS(rt) (SPQ_GHOST_ENDS(rt), spq_free_origin(rt, &spq_job_origin))

/* ---- C functions: QuickJS's own are metered, and the host's are timed ---- */

#define SPQ_C_FUNCTION_BEGINS(is_stock)    \
    const bool spq_is_stock = (is_stock);  \
    sp_lmf spq_record;                     \
    if (unlikely(!spq_is_stock)) {         \
        spq_push_timed(&spq_record, NULL); \
    }

#define SPQ_C_FUNCTION_ENDS() (spq_is_stock ? spq_spend(0) : SPQ_TIMED_ENDS())

void spq_class_created(JSRuntime *rt, JSClassID id);

#define SPQ_CLASS_FIELDS   \
    const char *spq_name;  \
    JSClassCall *spq_call; \
    JSClassFinalizer *spq_finalizer;
#define SPQ_CLASS_CREATED(rt, id) spq_class_created(rt, id)

/* ---- Names ---- */

struct JSFunctionBytecode;
struct JSFunctionDef;
struct JSParseState;

/* The text from `start` to `end` has just been assigned a value, which may be a new function. */
void spq_assigned(struct JSParseState *parser, const uint8_t *start, const uint8_t *end);

/* QuickJS leaves it with no name. */
void spq_name_private_accessor(struct JSFunctionDef *function, bool is_setter, JSAtom property);

/* Returns the name that we give the function in place of JavaScript's, for the caller to free. */
char *spq_take_target(struct JSFunctionDef *function);

#define SPQ_DEFINITION_FIELDS \
    char *spq_target;         \
    char *spq_source_url;     \
    uint64_t spq_source_hash;
#define SPQ_BYTECODE_FIELDS   \
    char *spq_target;         \
    char *spq_source_url;     \
    uint64_t spq_source_hash; \
    uint64_t spq_id;

#define SPQ_ASSIGNMENT_BEGINS(s) const uint8_t *spq_start = (s)->token.ptr
#define SPQ_ASSIGNMENT_TARGET_ENDS(s) const uint8_t *spq_end = (s)->token.ptr
#define SPQ_ASSIGNED(s) spq_assigned(s, spq_start, spq_end)
#define SPQ_PRIVATE_ACCESSOR(fd, is_set, name) spq_name_private_accessor(fd, is_set, name)
#define SPQ_FUNCTION_COMPILED(b, fd) ((b)->spq_target = spq_take_target(fd), spq_take_source(b, fd))
#define SPQ_FUNCTION_FREED(rt, function) \
    (js_free_rt(rt, (function)->spq_target), js_free_rt(rt, (function)->spq_source_url))

void spq_source_begins(struct JSFunctionDef *top_level, const char *text, size_t size);
void spq_inherit_source(struct JSFunctionDef *function, const struct JSFunctionDef *parent);
void spq_take_source(struct JSFunctionBytecode *code, struct JSFunctionDef *function);

#define SPQ_SOURCE_BEGINS(fd, text, size) spq_source_begins(fd, text, size)
#define SPQ_SOURCE_INHERITED(fd, parent) spq_inherit_source(fd, parent)

/* ---- Pinned labels: a job runs under those of the code that asked for it ---- */

#define SPQ_LABEL_FIELDS sp_pinned *spq_labels;
#define SPQ_LABELS_CAPTURED(holder) ((holder)->spq_labels = sp_pinned_capture())
#define SPQ_LABELS_FREED(holder) sp_pinned_release((holder)->spq_labels)
#define SPQ_LABELS_ENTERED(job) sp_pinned *spq_outer_labels = sp_pinned_enter((job)->spq_labels)
#define SPQ_LABELS_LEFT() sp_pinned_leave(spq_outer_labels)

/* Exchanges the labels of the newest job with `*labels`. */
void spq_swap_job_labels(JSRuntime *rt, sp_pinned **labels);

/* `queueing` adds a job that `asker` has waited for, and is freed next. */
#define SPQ_QUEUED_FOR(rt, asker, queueing) \
    ((queueing) == 0 ? spq_swap_job_labels(rt, &(asker)->spq_labels) : (void)0)

/* ---- The heap ---- */

void spq_runtime_opened(const JSRuntime *rt);

#define SPQ_RUNTIME_OPENED(rt) spq_runtime_opened(rt)
#define SPQ_RUNTIME_CLOSES(rt) sp_instance_closes(rt)

extern const char *spq_allocation_type;

/* Names the type of the next allocation. */
#define SPQ_ALLOCATES(type) (spq_allocation_type = (type))
#define SPQ_ALLOCATES_OBJECT(rt, class_id) SPQ_ALLOCATES((rt)->class_array[class_id].spq_name)

/* A bit in a block's header says whether the sampler follows it. */
void *spq_allocated(JSRuntime *rt, void *block, size_t size);

/* Returns the block if it is followed, or else null. */
const void *spq_reallocates(const JSRuntime *rt, void *block, size_t old_size, size_t size);
void spq_reallocated(JSRuntime *rt, const void *followed, void *block, size_t old_size);

#define SPQ_ALLOCATED(rt, block, size) spq_allocated(rt, block, size)
#define SPQ_REALLOCATES(rt, block, old_size, size) \
    const void *spq_followed = spq_reallocates(rt, block, old_size, size)
#define SPQ_REALLOCATED(rt, block, old_size) spq_reallocated(rt, spq_followed, block, old_size)
#define SPQ_FREES(block) (unlikely(js_rc(block)->spq_is_followed) ? sp_block_freed(block) : (void)0)

/* The collector has no use for strings, but a walk of the heap does. */
void spq_add_marked(JSRuntime *rt, JSGCObjectHeader *object);
void spq_add_marked_primitive(JSValueConst value);

#define SPQ_MARKS_PRIMITIVE(value, mark) \
    (unlikely((mark) == spq_add_marked) ? spq_add_marked_primitive(value) : (void)0)

void spq_collection_begins(sp_lmf *record);
void spq_collection_ends(sp_lmf *record);

#define SPQ_COLLECTION_BEGINS(rt)   \
    sp_whole_collection_begins(rt); \
    sp_lmf spq_record;              \
    spq_collection_begins(&spq_record)

#define SPQ_COLLECTION_ENDS(rt)                                      \
    (spq_collection_ends(&spq_record), sp_whole_collection_ends(rt), \
     sp_collected("full", (rt)->malloc_state.malloc_size))

/* Dropping one reference can free a whole graph. Once it has freed many objects, it is [gc]. */
#define SPQ_CASCADE_BEGINS() int32_t spq_untimed = SPQ_OBJECTS_WORTH_TIMING

#define SPQ_CASCADE_FREES(rt, object)                                               \
    if (spq_untimed > 0 && unlikely((spq_untimed -= spq_weight_of(object)) <= 0)) { \
        spq_collection_begins(&(rt)->spq_cascade);                                  \
    }

#define SPQ_CASCADE_ENDS(rt) (spq_untimed > 0 ? (void)0 : spq_collection_ends(&(rt)->spq_cascade))

/* In objects. */
int32_t spq_weight_of(const JSGCObjectHeader *object);

/* ---- Work with no hook in it: see also implicit_costs.h ---- */

SPQ_INLINE static inline void spq_look_on_return(const char *unused) {
    (void)unused;
    spq_spend(0);
}

/* For an operator that can be slow, so that its time goes to its own line with no bell too. */
#define SPQ_LOOKS_ON_RETURN() __attribute__((cleanup(spq_look_on_return))) const char spq_scope = 0

#endif
