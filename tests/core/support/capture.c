#include "capture.h"

#include "testing.h"

#include <stdlib.h>
#include <string.h>

static capture *newest;

static bool take_bytes(void *context, const uint8_t *bytes, size_t size, uint64_t offset) {
    capture *self = context;
    assert_int_equal(offset, self->size);
    self->offers++;
    if (self->on_offer != NULL) {
        self->on_offer(self);
    }
    if (self->refuses) {
        return false;
    }
    uint8_t *grown = realloc(self->bytes, self->size + size);
    if (grown == NULL) {
        abort();
    }
    memcpy(grown + self->size, bytes, size);
    self->bytes = grown;
    self->size += size;
    return true;
}

capture *capture_create(void) {
    capture *self = calloc(1, sizeof *self);
    if (self == NULL) {
        abort();
    }
    self->previous = newest;
    newest = self;
    return self;
}

sp_result capture_try_start(capture *self, sp_session_config config) {
    config.sink = take_bytes;
    config.sink_context = self;
    return sp_session_start(&config, &self->session);
}

capture *capture_start(sp_session_config config) {
    capture *self = capture_create();
    assert_int_equal(capture_try_start(self, config), SP_OK);
    return self;
}

void capture_release(capture *self) {
    sp_session *session = self->session;
    self->session = NULL;
    sp_session_release(session);
}

const profile *capture_read(capture *self) {
    profile_read((cursor){self->bytes, self->bytes + self->size}, &self->result);
    return &self->result;
}

const profile *capture_finish(capture *self) {
    assert_int_equal(sp_session_stop(self->session), SP_OK);
    return capture_read(self);
}

void captures_free(void) {
    while (newest != NULL) {
        capture *self = newest;
        newest = self->previous;
        self->on_offer = NULL;
        capture_release(self);
        profile_free(&self->result);
        free(self->bytes);
        free(self);
    }
}
