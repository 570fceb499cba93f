#include "pinned.h"

#include "sampler.h"

sp_pinned *spi_pinned_current;

static sp_pinned *retain(sp_pinned *set) {
    if (set != NULL) {
        set->references++;
    }
    return set;
}

static sp_result put(spi_label *labels, size_t *count, sp_label label) {
    if (label.key == NULL || label.key[0] == '\0' || label.value == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    spi_label added = {0};
    spi_text_copy(added.key, sizeof added.key, label.key);
    spi_text_copy(added.value, sizeof added.value, label.value);

    size_t place = 0;
    while (place < *count && strcmp(labels[place].key, added.key) != 0) {
        place++;
    }
    if (place == SPI_MAX_LABELS) {
        return SP_ERROR_LIMIT;
    }
    labels[place] = added;
    *count += place == *count;
    return SP_OK;
}

sp_result sp_pinned_create(const sp_label *labels, size_t count, sp_pinned **set) {
    if (set == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    *set = NULL;
    spi_label merged[SPI_MAX_LABELS];
    size_t merged_count = 0;
    if (spi_pinned_current != NULL) {
        merged_count = spi_pinned_current->count;
        memcpy(merged, spi_pinned_current->labels, merged_count * sizeof merged[0]);
    }
    for (size_t index = 0; index < count; index++) {
        sp_result result = labels ? put(merged, &merged_count, labels[index]) : SP_ERROR_ARGUMENT;
        if (result != SP_OK) {
            return result;
        }
    }
    if (merged_count == 0) {
        return SP_OK;
    }
    *set = malloc(sizeof **set + merged_count * sizeof merged[0]);
    if (*set == NULL) {
        return SP_ERROR_MEMORY;
    }
    **set = (sp_pinned){.references = 1, .count = merged_count};
    memcpy((*set)->labels, merged, merged_count * sizeof merged[0]);
    return SP_OK;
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
    if (set != spi_pinned_current) {
        spi_sampler_catch_up();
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

sp_result sp_with_labels(const sp_label *labels, size_t count, void (*work)(void *context),
                         void *context) {
    sp_pinned *set = NULL;
    sp_result result = work != NULL ? sp_pinned_create(labels, count, &set) : SP_ERROR_ARGUMENT;
    if (result == SP_OK) {
        sp_pinned *outer = exchange(set);
        work(context);
        sp_pinned_leave(outer);
    }
    return result;
}
