/*
 * The module behind samplepoint/quickjs-emscripten. Its exports are the QTS_ functions that the
 * types of quickjs-emscripten-core declare, and that library is what calls them.
 *
 * The host holds a value by a handle, which is the address of a JSValue. A handle may hold
 * JS_EXCEPTION, whose error then waits in the runtime for QTS_ResolveException.
 */
#ifndef SPQ_VARIANT_H
#define SPQ_VARIANT_H

#include <emscripten.h>
#include <stdbool.h>

#include "quickjs.h"
#include "samplepoint/runtime.h"

/* ---- handles.c ---- */

/* Takes over `value`. Even a runtime that is at its limit of memory can have another handle. */
JSValue *spq_new_handle(JSContext *ctx, JSValue value);

/* Frees the handle, and returns the value that it held. */
JSValue spq_take_from_handle(JSValue *handle);

/* Whether it holds an exception, which must never reach a script as a value. If so, it throws. */
bool spq_handle_has_failed(JSContext *ctx, const JSValue *handle);

/* For a function that has no way to report one. */
void spq_drop_exception(JSContext *ctx);

/* ---- texts.c: UTF-8 crosses as a bare pointer, so the size of the latest text goes aside ---- */

size_t spq_take_text_size(const char *text);

/* `String(value)`, for QTS_FreeCString. After an exception it is null, which reads as empty. */
const char *spq_lend_text(JSContext *ctx, JSValueConst value);
const char *spq_lend_json(JSContext *ctx, JSValueConst json);

/* ---- cells.c ---- */

/* Frees what the library has allocated, which may be a cell. */
void spq_free_hosts_block(void *block);

/* ---- running.c and runtimes.c ---- */

typedef struct spq_guest spq_guest;

/* The innermost of the host's calls. */
typedef struct spq_entry {
    spq_guest *guest;
    bool is_for_values;
    const void *frame; /* that was current as it began */
} spq_entry;

spq_entry spq_current_entry(void);

/* Returns the entry before. */
spq_entry spq_enter_guest(JSRuntime *rt, bool is_for_values);
void spq_return_to(const spq_entry *outer);

#define SPQ_ENTRY(rt, is_for_values)                                    \
    __attribute__((cleanup(spq_return_to))) const spq_entry spq_outer = \
        spq_enter_guest(rt, is_for_values)

/* Opens each export that is there to run scripts. */
#define SPQ_ENTERS_TO_RUN(rt) SPQ_ENTRY(rt, false)

/* Opens each that makes or reads values, and runs a script only by a getter or the like. */
#define SPQ_ENTERS(rt) SPQ_ENTRY(rt, true)

/* A function can outlive its context, which the library has then forgotten. May return null. */
JSContext *spq_context_known_to_host(JSContext *ctx);

/* ---- host_refs.c ---- */

bool spq_add_host_ref_class(JSRuntime *rt);

/* ---- Profiles ---- */

#ifdef SAMPLEPOINT_PERF
/* In src/hosts/emscripten/marshal.c. */
void sp_js_crosses(size_t bytes);
#else
#define sp_js_crosses(bytes) ((void)(bytes))
#endif

#define SPQ_BLOCK_IS_MARSHALLING()                          \
    sp_js_crosses(0);                                       \
    __attribute__((cleanup(sp_lmf_pop))) sp_lmf spq_record; \
    sp_lmf_push_timed(&spq_record, SP_LABEL_MARSHAL)

#endif
