#include "hub.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "unwind.h"

#define MAX_LISTENERS 8

typedef struct subscriber {
    const spn_listener *listener;
    void *state;
    bool has_failed;
} subscriber;

typedef struct loaded_code {
    uintptr_t start;
    size_t size;
    bool is_known_to[MAX_LISTENERS];
    void *notes[MAX_LISTENERS];
    char symbol[];
} loaded_code;

struct spn_hub {
    pthread_mutex_t lock;
    spn_problem_handler on_problem;
    bool has_had_problem;
    void *loaded; /* a search tree of loaded_code, none of which overlap */
    size_t count;
    subscriber subscribers[MAX_LISTENERS];
};

/* Ranges that overlap are equal. */
static int compare_ranges(const void *first, const void *second) {
    const loaded_code *a = first;
    const loaded_code *b = second;
    if (a->start + a->size <= b->start) {
        return -1;
    }
    return b->start + b->size <= a->start ? 1 : 0;
}

static loaded_code *find_overlapping(spn_hub *hub, const uint8_t *start, size_t size) {
    const loaded_code range = {.start = (uintptr_t)start, .size = size};
    loaded_code *const *node = tfind(&range, &hub->loaded, compare_ranges);
    return node != NULL ? *node : NULL;
}

static loaded_code *find_starting_at(spn_hub *hub, const uint8_t *start) {
    loaded_code *found = find_overlapping(hub, start, 1);
    return found != NULL && found->start == (uintptr_t)start ? found : NULL;
}

static void report(spn_hub *hub, const spn_listener *listener, const char *text) {
    hub->has_had_problem = true;
    hub->on_problem(listener->name, text);
}

static void withdraw(spn_hub *hub, const loaded_code *code) {
    tdelete(code, &hub->loaded, compare_ranges);
    for (size_t index = 0; index < hub->count; index++) {
        const subscriber *each = &hub->subscribers[index];
        if (code->is_known_to[index] && each->listener->code_freed != NULL) {
            each->listener->code_freed(each->state, (const uint8_t *)code->start,
                                       code->notes[index]);
        }
    }
}

static loaded_code *remember(spn_hub *hub, const spn_code *code) {
    size_t symbol_size = strlen(code->symbol) + 1;
    loaded_code *loaded = calloc(1, sizeof *loaded + symbol_size);
    if (loaded == NULL) {
        return NULL;
    }
    loaded->start = (uintptr_t)code->start;
    loaded->size = code->size;
    memcpy(loaded->symbol, code->symbol, symbol_size);
    if (tsearch(loaded, &hub->loaded, compare_ranges) == NULL) {
        free(loaded);
        return NULL;
    }
    return loaded;
}

static void announce(spn_hub *hub, const spn_code *code) {
    for (loaded_code *old; (old = find_overlapping(hub, code->start, code->size)) != NULL;) {
        withdraw(hub, old);
        free(old);
    }
    loaded_code *loaded = remember(hub, code);
    for (size_t index = 0; index < hub->count; index++) {
        subscriber *each = &hub->subscribers[index];
        if (each->has_failed || (code->is_in_a_file && !each->listener->wants_code_in_files)) {
            continue;
        }
        spn_problem problem;
        if (loaded != NULL &&
            each->listener->code_loaded(each->state, code, &loaded->notes[index], &problem)) {
            loaded->is_known_to[index] = true;
        } else {
            each->has_failed = true;
            report(hub, each->listener, loaded != NULL ? problem.text : "out of memory");
        }
    }
}

spn_hub *spn_hub_create(spn_problem_handler on_problem) {
    spn_hub *hub = calloc(1, sizeof *hub);
    if (hub != NULL) {
        pthread_mutex_init(&hub->lock, NULL);
        hub->on_problem = on_problem;
    }
    return hub;
}

bool spn_hub_add(spn_hub *hub, const spn_listener *listener, const char *folder) {
    spn_problem problem = {"there are too many listeners"};
    void *state = NULL;
    if (hub->count == MAX_LISTENERS || !listener->open(&state, folder, &problem)) {
        report(hub, listener, problem.text);
        return false;
    }
    hub->subscribers[hub->count++] = (subscriber){listener, state};
    return true;
}

void spn_hub_load(spn_hub *hub, const spn_code *code) {
    pthread_mutex_lock(&hub->lock);
    const loaded_code *same = find_starting_at(hub, code->start);
    bool is_repeat =
        same != NULL && same->size == code->size && strcmp(same->symbol, code->symbol) == 0;
    if (!is_repeat && code->size > 0) {
        announce(hub, code);
    }
    pthread_mutex_unlock(&hub->lock);
}

void spn_hub_move(spn_hub *hub, const uint8_t *from, const uint8_t *to) {
    pthread_mutex_lock(&hub->lock);
    loaded_code *old = find_starting_at(hub, from);
    if (old != NULL) {
        withdraw(hub, old);
        announce(hub, &(spn_code){.symbol = old->symbol,
                                  .start = to,
                                  .size = old->size,
                                  .unwind = spn_unwind_by_frame_pointer(to, old->size)});
        free(old);
    }
    pthread_mutex_unlock(&hub->lock);
}

void spn_hub_unload(spn_hub *hub, const uint8_t *start) {
    pthread_mutex_lock(&hub->lock);
    loaded_code *old = find_starting_at(hub, start);
    if (old != NULL) {
        withdraw(hub, old);
        free(old);
    }
    pthread_mutex_unlock(&hub->lock);
}

bool spn_hub_close(spn_hub *hub) {
    for (const subscriber *each = hub->subscribers; each < hub->subscribers + hub->count; each++) {
        if (each->listener->close != NULL) {
            each->listener->close(each->state);
        }
    }
    while (hub->loaded != NULL) {
        loaded_code *root = *(loaded_code **)hub->loaded;
        tdelete(root, &hub->loaded, compare_ranges);
        free(root);
    }
    bool is_complete = !hub->has_had_problem;
    pthread_mutex_destroy(&hub->lock);
    free(hub);
    return is_complete;
}
