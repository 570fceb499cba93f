#include "labels.h"

#include "sampler.h"
#include "warnings.h"

#include <stdlib.h>
#include <string.h>

static const spi_label no_label;

/* A free slot has the empty key. */
static spi_label labels[SPI_MAX_LABELS];
/* Those after it have always been free. */
static size_t slots_used;
/* A copy that captures share, until a label changes. */
static sp_pinned *copy;

sp_result sp_label_set(const char *key, const char *value) {
    if (key == NULL || key[0] == '\0') {
        spi_warn(SPI_WARNING_NULL_NAME);
        return SP_ERROR_ARGUMENT;
    }
    spi_sampler_catch_up();
    sp_pinned_release(copy);
    copy = NULL;

    spi_label changed = spi_label_make(key, value != NULL ? value : "");
    size_t slot = spi_label_place(labels, SPI_MAX_LABELS, changed.key);
    if (value == NULL) {
        if (slot < SPI_MAX_LABELS) {
            labels[slot] = no_label;
        }
        return SP_OK;
    }

    slot = slot < SPI_MAX_LABELS ? slot : spi_label_place(labels, SPI_MAX_LABELS, "");
    if (slot == SPI_MAX_LABELS) {
        spi_warn(SPI_WARNING_TOO_MANY_LABELS);
        return SP_ERROR_LIMIT;
    }
    labels[slot] = changed;
    slots_used = slot < slots_used ? slots_used : slot + 1;
    return SP_OK;
}

static bool write_if_changed(spi_written_labels *written, spi_event_target target, uint32_t slot,
                             const spi_label *current) {
    uint64_t id = current->id; /* the write may run a sink that changes it */
    if (written->ids[slot] != id && !spi_write_label(target, slot, current->key, current->value)) {
        return false;
    }
    written->ids[slot] = id;
    return true;
}

/* `set` has the first `set_count` slots. */
static const spi_label *label_in(uint32_t slot, const spi_label *set, size_t set_count,
                                 const sp_pinned *pinned) {
    size_t pinned_count = pinned != NULL ? pinned->count : 0;
    if (slot >= SPI_MAX_LABELS) {
        size_t place = slot - SPI_MAX_LABELS;
        return place < pinned_count ? &pinned->labels[place] : &no_label;
    }
    if (slot >= set_count) {
        return &no_label;
    }
    bool is_overridden =
        pinned_count > 0 && set[slot].id != 0 &&
        spi_label_place(pinned->labels, pinned_count, set[slot].key) < pinned_count;
    return is_overridden ? &no_label : &set[slot];
}

static bool write_changes(spi_written_labels *written, spi_event_target target,
                          const spi_label *set, size_t set_count, const sp_pinned *pinned) {
    written->has_had_any |= set_count > 0 || pinned != NULL;
    for (uint32_t slot = 0; written->has_had_any && slot < 2 * SPI_MAX_LABELS; slot++) {
        if (!write_if_changed(written, target, slot, label_in(slot, set, set_count, pinned))) {
            return false;
        }
    }
    return true;
}

bool spi_labels_write_changes(spi_written_labels *written, spi_event_target target,
                              const sp_pinned *pinned) {
    return write_changes(written, target, labels, slots_used, pinned);
}

/* Null if no label is set. */
static sp_pinned *copy_labels(void) {
    size_t count = slots_used;
    while (count > 0 && labels[count - 1].id == 0) {
        count--;
    }
    sp_pinned *made = count > 0 ? malloc(sizeof *made + count * sizeof labels[0]) : NULL;
    if (made != NULL) {
        *made = (sp_pinned){.references = 1, .count = count};
        memcpy(made->labels, labels, count * sizeof labels[0]);
    }
    return made;
}

spi_captured_labels spi_labels_capture(void) {
    copy = copy != NULL ? copy : copy_labels();
    if (copy != NULL) {
        copy->references++;
    }
    return (spi_captured_labels){copy, sp_pinned_capture()};
}

void spi_labels_release(spi_captured_labels captured) {
    sp_pinned_release(captured.set);
    sp_pinned_release(captured.pinned);
}

bool spi_labels_write_captured(spi_written_labels *written, spi_event_target target,
                               spi_captured_labels captured) {
    const sp_pinned *set = captured.set;
    return write_changes(written, target, set != NULL ? set->labels : NULL,
                         set != NULL ? set->count : 0, captured.pinned);
}

void spi_labels_write_none(spi_written_labels *written, spi_event_target target) {
    for (uint32_t slot = 0; slot < 2 * SPI_MAX_LABELS; slot++) {
        write_if_changed(written, target, slot, &no_label);
    }
}
