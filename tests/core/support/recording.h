/* A session that records into memory. Every recording lives until the end of its test. */
#ifndef TEST_RECORDING_H
#define TEST_RECORDING_H

#include "profile.h"
#include "samplepoint/event.h"
#include "samplepoint/session.h"

typedef struct recording {
    sp_session *session; /* null once released */
    bool refuses;
    /* Runs inside the sink, before it takes or refuses the bytes. */
    void (*on_offer)(struct recording *self);
    size_t offers;
    uint8_t *bytes;
    size_t size;
    profile result;
    struct recording *previous;
} recording;

/* Takes the fields of sp_session_config, other than the sink. */
#define START(...) recording_start((sp_session_config){__VA_ARGS__})

recording *recording_create(void);
sp_result recording_try_start(recording *self, sp_session_config config);
recording *recording_start(sp_session_config config);

void recording_release(recording *self);

/* Decodes what the sink has taken, which must be a whole trace. */
const profile *recording_read(recording *self);

/* Stops the session, which must succeed, and reads it. */
const profile *recording_finish(recording *self);

void recordings_free(void);

#endif
