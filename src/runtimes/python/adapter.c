/*
 * The core, for an interpreter that lives in another module. Only JavaScript can see both memories,
 * so js/runtimes/python has the hooks and reads the frames, and this file passes them on.
 *
 * CPython's hooks are sparse, and what kind of work a span was is often known only at its end. So
 * each call says at what time it takes effect, and the core's next look gets that reading.
 */
#include "eventpipe/clock.h"
#include "pace.h"
#include "sampler/callspec.h"
#include "sampler/polling.h"
#include "sampler/recorder.h"
#include "sampler/sampler.h"
#include "sampler/walk.h"

#include <emscripten.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In imports.js. */
void spp_js_walk(void);
double spp_js_heap_size(void);
void spp_js_set_sampling(bool is_sampling);

/* ---- The clock ------------------------------------------------------------------------------ */

static struct {
    bool is_waiting;
    double ms; /* and otherwise the last reading, whoever took it */
} lent;

double __real_spi_platform_now_ms(void);

double __wrap_spi_platform_now_ms(void) {
    if (!lent.is_waiting) {
        lent.ms = __real_spi_platform_now_ms();
    }
    lent.is_waiting = false;
    return lent.ms;
}

static void lend_reading(double ms) {
    lent.is_waiting = true;
    lent.ms = ms;
}

static void take_reading_back(void) {
    lent.is_waiting = false;
}

/* ---- Frames --------------------------------------------------------------------------------- */

typedef struct spp_function {
    uint64_t id;
    sp_function_info info;
    char text[];
} spp_function;

static sp_walk *current_walk;

static void walk_python(sp_walk *walk, const sp_stack_segment *segment) {
    (void)segment;
    current_walk = walk;
    spp_js_walk();
}

static void describe(const void *function, sp_function_info *info) {
    *info = ((const spp_function *)function)->info;
}

static uint32_t line_of(const sp_frame *frame) {
    return (uint32_t)(uintptr_t)frame->position;
}

static size_t heap_size(const void *instance) {
    (void)instance;
    return (size_t)spp_js_heap_size();
}

static const sp_runtime python = {
    .name = "python",
    .walk = walk_python,
    .describe = describe,
    .line = line_of,
    .heap_size = heap_size,
};

EMSCRIPTEN_KEEPALIVE void spp_collected(void) {
    sp_collected("cycles", heap_size(NULL));
}

/* `chunk` is null unless it is written in Python. The caller frees any result. */
EMSCRIPTEN_KEEPALIVE spp_function *spp_function_create(const char *name, const char *chunk,
                                                       uint32_t first_line, uint32_t last_line,
                                                       uint32_t first_column,
                                                       uint64_t source_hash) {
    size_t name_size = strlen(name);
    size_t chunk_size = chunk != NULL ? strlen(chunk) : 0;
    spp_function *function = malloc(sizeof *function + name_size + chunk_size + 1);
    if (function == NULL) {
        return NULL;
    }
    function->info = (sp_function_info){
        .name = memcpy(function->text, name, name_size + 1),
        .name_size = name_size,
        .chunk = chunk != NULL ? memcpy(function->text + name_size, chunk, chunk_size + 1) : NULL,
        .chunk_size = chunk_size,
        .first_line = first_line,
        .last_line = last_line,
        .first_column = first_column,
        .source_hash = source_hash,
    };
    const uint32_t numbers[] = {name_size, first_line, last_line, first_column};
    function->id = sp_frame_id(0, function->text, name_size + chunk_size);
    function->id = sp_frame_id(function->id, numbers, sizeof numbers);
    return function;
}

EMSCRIPTEN_KEEPALIVE uint64_t spp_hash_source(const void *bytes, size_t size) {
    sp_source_hasher hasher = {0};
    sp_source_hasher_add(&hasher, bytes, size);
    return sp_source_hash(&hasher);
}

/* Only inside spp_js_walk, as is the next. */
EMSCRIPTEN_KEEPALIVE void spp_add_function(const spp_function *function, const void *line) {
    if (function != NULL) {
        current_walk->runtime = &python;
        sp_walk_add(current_walk, &(sp_frame){function->id, function, line});
    }
}

/* Such frames belong to a thread state, of which JSPI has many, so no LMF chain can hold them. */
EMSCRIPTEN_KEEPALIVE void spp_add_bracketed(const char *name) {
    sp_frame frame = spi_named_frame(name);
    current_walk->runtime = &spi_bracketed_runtime;
    sp_walk_add(current_walk, &frame);
}

EMSCRIPTEN_KEEPALIVE bool spp_has_callspec(void) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const spi_recorder *recorder = spi_recorder_in(slot);
        if (recorder != NULL && !spi_callspec_is_all(recorder->callspec)) {
            return true;
        }
    }
    return false;
}

/* ---- Time ----------------------------------------------------------------------------------- */

/* However far apart the samples are, a tool that wants to attach gets its turn. */
#define MOST_MS_BETWEEN_POLLS 10.0

/* The chain is `guest` for ever, with `timed` above it during timed work. */
static sp_lmf guest;
static sp_lmf timed;

EMSCRIPTEN_KEEPALIVE void spp_open(void) {
    sp_instance_opened(&python, &guest);
    sp_lmf_push_guest(&guest, &python, &guest, &guest, NULL);
    sp_lmf_push_timed(&timed, NULL);
}

EMSCRIPTEN_KEEPALIVE void spp_begin_timed(double ms) {
    if (sp_lmf_newest() != &timed) {
        lend_reading(ms);
        sp_lmf_push_timed(&timed, NULL);
        take_reading_back();
    }
}

EMSCRIPTEN_KEEPALIVE void spp_end_timed(double ms) {
    if (sp_lmf_newest() == &timed) {
        lend_reading(ms);
        sp_lmf_pop(&timed);
        take_reading_back();
    }
}

/* Calls are timed mostly near a deadline, so their hooks would draw samples to what is nearby. */
EMSCRIPTEN_KEEPALIVE void spp_set_hook_aside(double start) {
    lend_reading(start);
    spp_pace_put_off((double)spi_sampler_set_aside(spi_clock_now()) / SPI_NS_PER_MS);
}

/* We pace the looks ourselves, so no fuel is paid. */
static bool is_sample_due(double ms) {
    sp_fuel = 0;
    lend_reading(ms);
    bool is_due = sp_should_record_sample();
    take_reading_back();
    if (!is_due) {
        spi_poll();
    }
    return is_due;
}

EMSCRIPTEN_KEEPALIVE void spp_sample(double ms) {
    if (is_sample_due(ms)) {
        sp_record_sample();
    }
}

/* A tick has ended a span. Returns a plan. A sample that it says is owed waits for spp_sample. */
EMSCRIPTEN_KEEPALIVE uint32_t spp_look(double ms, bool may_be_owed) {
    bool is_sample_owed = false;
    if (spp_pace_look(ms) || may_be_owed) {
        is_sample_owed = is_sample_due(ms);
        ms = lent.ms;
    }
    return spp_pace_plan(ms, is_sample_owed);
}

/* Most spans go from tick to tick in bytecode, and need only this call. Returns 0 for a stall. */
EMSCRIPTEN_KEEPALIVE uint32_t spp_end_and_look(double start, double end, uint32_t ticks) {
    return spp_end_unless_stall(start, end, ticks) ? spp_look(end, false) : 0;
}

double spp_next_deadline(double ms) {
    lend_reading(ms);
    uint64_t now = spi_clock_now();
    double soonest_ns = MOST_MS_BETWEEN_POLLS * SPI_NS_PER_MS;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const spi_recorder *recorder = spi_recorder_in(slot);
        if (recorder != NULL) {
            soonest_ns = fmin(soonest_ns, (double)(int64_t)(recorder->deadlines.next - now));
        }
    }
    return ms + soonest_ns / SPI_NS_PER_MS;
}

/* ---- Pinned labels -------------------------------------------------------------------------- */

EMSCRIPTEN_KEEPALIVE sp_pinned *spp_capture_labels(void) {
    return sp_pinned_capture();
}

EMSCRIPTEN_KEEPALIVE void spp_release_labels(sp_pinned *labels) {
    sp_pinned_release(labels);
}

EMSCRIPTEN_KEEPALIVE void spp_switch_labels(double ms, sp_pinned *labels) {
    lend_reading(ms);
    sp_pinned_release(sp_pinned_enter(labels));
    take_reading_back();
}

/* ---- Sessions, whoever starts them ---------------------------------------------------------- */

void __real_spi_sampler_update_sessions(void);

void __wrap_spi_sampler_update_sessions(void) {
    __real_spi_sampler_update_sessions();
    spp_pace_forget_deadline();
    bool is_own_work = spi_sampler_begin_own_work();
    spp_js_set_sampling(spi_sampler_is_active);
    if (is_own_work) {
        spi_sampler_end_own_work();
    }
}
