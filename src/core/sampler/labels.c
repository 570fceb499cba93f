#include "labels.h"

#include "sampler.h"
#include "warnings.h"

static const spi_label no_label;

/* A free slot has the empty key. */
static spi_label labels[SPI_MAX_LABELS];

sp_result sp_label_set(const char *key, const char *value) {
    if (key == NULL || key[0] == '\0') {
        spi_warn(SPI_WARNING_NULL_NAME);
        return SP_ERROR_ARGUMENT;
    }
    spi_sampler_catch_up();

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

static const spi_label *label_in(uint32_t slot, const sp_pinned *pinned) {
    size_t pinned_count = pinned != NULL ? pinned->count : 0;
    if (slot >= SPI_MAX_LABELS) {
        size_t place = slot - SPI_MAX_LABELS;
        return place < pinned_count ? &pinned->labels[place] : &no_label;
    }
    bool is_overridden =
        pinned_count > 0 && labels[slot].id != 0 &&
        spi_label_place(pinned->labels, pinned_count, labels[slot].key) < pinned_count;
    return is_overridden ? &no_label : &labels[slot];
}

bool spi_labels_write_changes(spi_written_labels *written, spi_event_target target,
                              const sp_pinned *pinned) {
    for (uint32_t slot = 0; slot < 2 * SPI_MAX_LABELS; slot++) {
        if (!write_if_changed(written, target, slot, label_in(slot, pinned))) {
            return false;
        }
    }
    return true;
}

void spi_labels_write_none(spi_written_labels *written, spi_event_target target) {
    for (uint32_t slot = 0; slot < 2 * SPI_MAX_LABELS; slot++) {
        write_if_changed(written, target, slot, &no_label);
    }
}
