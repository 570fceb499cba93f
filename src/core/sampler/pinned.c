#include "pinned.h"

#include "sampler.h"
#include "text.h"
#include "warnings.h"

#include <stdlib.h>
#include <string.h>

sp_pinned *spi_pinned_current;

spi_label spi_label_make(const char *key, const char *value) {
    spi_label label = {0};
    spi_text_copy(label.key, sizeof label.key, key);
    spi_text_copy(label.value, sizeof label.value, value);
    uint64_t id = sp_frame_id(0, label.key, strlen(label.key));
    label.id = sp_frame_id(id, label.value, strlen(label.value));
    return label;
}

size_t spi_label_place(const spi_label *labels, size_t count, const char *key) {
    size_t place = 0;
    while (place < count && strcmp(labels[place].key, key) != 0) {
        place++;
    }
    return place;
}

static sp_pinned *retain(sp_pinned *set) {
    if (set != NULL) {
        set->references++;
    }
    return set;
}

static sp_result put(sp_pinned *set, sp_label given) {
    if (given.key == NULL || given.key[0] == '\0' || given.value == NULL) {
        spi_warn(SPI_WARNING_NULL_NAME);
        return SP_ERROR_ARGUMENT;
    }
    spi_label label = spi_label_make(given.key, given.value);
    size_t place = spi_label_place(set->labels, set->count, label.key);
    if (place == SPI_MAX_LABELS) {
        spi_warn(SPI_WARNING_TOO_MANY_LABELS);
        return SP_ERROR_LIMIT;
    }
    if (place == set->count) {
        set->count++;
    } else {
        set->id ^= set->labels[place].id;
    }
    set->labels[place] = label;
    set->id ^= label.id;
    return SP_OK;
}

/* A copy of the current set with room for `added` more labels, up to the limit. */
static sp_pinned *copy_current(size_t added) {
    const sp_pinned *current = spi_pinned_current;
    size_t count = current != NULL ? current->count : 0;
    size_t capacity = added < SPI_MAX_LABELS - count ? count + added : SPI_MAX_LABELS;
    sp_pinned *copy = malloc(sizeof *copy + capacity * sizeof copy->labels[0]);
    if (copy != NULL) {
        *copy = (sp_pinned){.references = 1, .count = count, .id = spi_pinned_id(current)};
        for (size_t place = 0; place < count; place++) {
            copy->labels[place] = current->labels[place];
        }
    }
    return copy;
}

sp_result sp_pinned_create(const sp_label *labels, size_t count, sp_pinned **set) {
    if (set == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    *set = NULL;
    if (count == 0) {
        *set = sp_pinned_capture();
        return SP_OK;
    }
    if (labels == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    sp_pinned *created = copy_current(count);
    sp_result result = created != NULL ? SP_OK : SP_ERROR_MEMORY;
    for (size_t index = 0; index < count && result == SP_OK; index++) {
        result = put(created, labels[index]);
    }
    if (result == SP_OK) {
        *set = created;
    } else {
        free(created);
    }
    return result;
}

sp_pinned *sp_pinned_capture(void) {
    return retain(spi_pinned_current);
}

void sp_pinned_release(sp_pinned *set) {
    if (set != NULL && --set->references == 0) {
        free(set);
    }
}

/* Takes over the reference to `set`, and hands over the one to the set that was current. */
static sp_pinned *exchange(sp_pinned *set) {
    if (spi_sampler_is_active && spi_pinned_id(set) != spi_pinned_id(spi_pinned_current)) {
        spi_sampler_switch_labels(set);
    }
    sp_pinned *outer = spi_pinned_current;
    spi_pinned_current = set;
    return outer;
}

sp_pinned *sp_pinned_enter(sp_pinned *set) {
    return exchange(retain(set));
}

void sp_pinned_leave(sp_pinned *outer) {
    sp_pinned_release(exchange(outer));
}

sp_result spi_pinned_enter_with(const sp_label *labels, size_t count, sp_pinned **outer) {
    sp_pinned *set = NULL;
    sp_result result = sp_pinned_create(labels, count, &set);
    *outer = exchange(result == SP_OK ? set : sp_pinned_capture());
    return result;
}

sp_result sp_with_labels(const sp_label *labels, size_t count, void (*work)(void *context),
                         void *context) {
    if (work == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    sp_pinned *outer = NULL;
    sp_result result = spi_pinned_enter_with(labels, count, &outer);
    work(context);
    sp_pinned_leave(outer);
    return result;
}
