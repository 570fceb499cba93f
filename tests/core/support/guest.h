/* A make-believe runtime, which uses the public headers alone. */
#ifndef TEST_GUEST_H
#define TEST_GUEST_H

#include "samplepoint/runtime.h"

#define GUEST_MAX_DEPTH 4096

typedef struct guest_function {
    const char *name;
    const char *chunk; /* null for a builtin */
    uint32_t first_line;
    uint32_t last_line;
    size_t name_size; /* 0 means up to the terminator */
    uint32_t first_column;
    uint64_t source_hash;
} guest_function;

typedef struct guest_frame {
    const guest_function *function;
    uint64_t id;
    uint32_t line;
    uint32_t column;
} guest_frame;

/* Frame 0 is the base, which never shows. */
typedef struct guest_thread {
    size_t depth;
    guest_frame frames[GUEST_MAX_DEPTH];
} guest_thread;

extern const sp_runtime guest_runtime;
extern const sp_runtime guest_runtime_with_columns;

/* A function of the chunk `game`. It lives as long as the enclosing block. */
#define FUNCTION(name) (&(guest_function){(name), "game", 1, 9999})

void guest_enter(sp_lmf *record, guest_thread *thread);
void guest_call(guest_thread *thread, const guest_function *function);
void guest_return(guest_thread *thread);

/* Lets time pass in small steps, and pays for each in fuel. */
void guest_work(double duration_ms);

/* Calls `function`, works and returns. */
void guest_work_in(guest_thread *thread, const guest_function *function, double duration_ms);

/* The same, from the host and back, on a thread of its own. */
void guest_run(const guest_function *function, double duration_ms);

/* Lets time pass under a timed record. */
void timed_work(const char *label, double duration_ms);

#endif
