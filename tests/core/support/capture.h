/* A session that records into memory. Every capture lives until the end of its test. */
#ifndef TEST_CAPTURE_H
#define TEST_CAPTURE_H

#include "profile.h"
#include "samplepoint/event.h"
#include "samplepoint/session.h"

typedef struct capture {
    sp_session *session; /* null once released */
    bool refuses;
    /* Runs inside the sink, before it takes or refuses the bytes. */
    void (*on_offer)(struct capture *self);
    size_t offers;
    uint8_t *bytes;
    size_t size;
    profile result;
    struct capture *previous;
} capture;

/* Takes the fields of sp_session_config, other than the sink. */
#define START(...) capture_start((sp_session_config){__VA_ARGS__})

capture *capture_create(void);
sp_result capture_try_start(capture *self, sp_session_config config);
capture *capture_start(sp_session_config config);

void capture_release(capture *self);

/* Decodes what the sink has taken, which must be a whole trace. */
const profile *capture_read(capture *self);

/* Stops the session, which must succeed, and reads it. */
const profile *capture_finish(capture *self);

void captures_free(void);

#endif
