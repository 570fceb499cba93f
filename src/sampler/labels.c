#include "labels.h"

#include "sampler.h"
#include "warnings.h"

#include <string.h>

#define KEY_CAPACITY 64
#define VALUE_CAPACITY 256

typedef struct label {
    uint64_t version; /* 0 while the slot is free */
    char key[KEY_CAPACITY];
    char value[VALUE_CAPACITY];
} label;

static label labels[SPI_MAX_LABELS];
static uint64_t last_version;

/* A free slot has the empty key. */
static label *find(const char *key) {
    for (size_t slot = 0; slot < SPI_MAX_LABELS; slot++) {
        if (strcmp(labels[slot].key, key) == 0) {
            return &labels[slot];
        }
    }
    return NULL;
}

sp_result sp_label_set(const char *key, const char *value) {
    if (key == NULL || key[0] == '\0') {
        spi_warn(SPI_WARNING_NULL_NAME);
        return SP_ERROR_ARGUMENT;
    }
    spi_sampler_catch_up();

    label changed = {.version = ++last_version};
    spi_text_copy(changed.key, sizeof changed.key, key);
    label *slot = find(changed.key);
    if (value == NULL) {
        if (slot != NULL) {
            *slot = (label){0};
        }
        return SP_OK;
    }

    slot = slot != NULL ? slot : find("");
    if (slot == NULL) {
        spi_warn(SPI_WARNING_TOO_MANY_LABELS);
        return SP_ERROR_LIMIT;
    }
    spi_text_copy(changed.value, sizeof changed.value, value);
    if (slot->version == 0 || strcmp(slot->value, changed.value) != 0) {
        *slot = changed;
    }
    return SP_OK;
}

static bool write_if_changed(spi_written_labels *written, spi_event_target target, uint32_t slot,
                             const label *current) {
    uint64_t version = current->version; /* the write may run a sink that changes it */
    if (written->versions[slot] != version &&
        !spi_write_label(target, slot, current->key, current->value)) {
        return false;
    }
    written->versions[slot] = version;
    return true;
}

bool spi_labels_write_changes(spi_written_labels *written, spi_event_target target) {
    for (uint32_t slot = 0; slot < SPI_MAX_LABELS; slot++) {
        if (!write_if_changed(written, target, slot, &labels[slot])) {
            return false;
        }
    }
    return true;
}

void spi_labels_write_none(spi_written_labels *written, spi_event_target target) {
    static const label none;
    for (uint32_t slot = 0; slot < SPI_MAX_LABELS; slot++) {
        write_if_changed(written, target, slot, &none);
    }
}
