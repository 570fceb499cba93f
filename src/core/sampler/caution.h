/* Whether the program has work that takes many times what it pays. caution.c has the method. */
#ifndef SPI_CAUTION_H
#define SPI_CAUTION_H

#include <stdbool.h>
#include <stdint.h>

#define SPI_DEADLINES_PER_FAILED_LEAP 200

/* It starts as all 0. */
typedef struct spi_caution {
    uint32_t leap_debt; /* in deadlines */
    uint32_t deadlines_left;
    float reach_ns;          /* caution is for this near a deadline */
    bool has_long_stretches; /* among those that brought the caution */
    float slow_share;        /* of the latest deadlines that came with no caution */
    /* By how much the latest row of slow stretches was slow: its slowest, and the rest together. */
    float most_excess_ns;
    float other_excess_ns;
} spi_caution;

static inline bool spi_is_cautious(const spi_caution *caution) {
    return caution->deadlines_left > 0;
}

static inline bool spi_has_slow_work(const spi_caution *caution) {
    const float negligible_share = 0.1F;
    return spi_is_cautious(caution) || caution->slow_share > negligible_share;
}

/* One failure is forgiven. */
static inline bool spi_may_leap(const spi_caution *caution) {
    return caution->leap_debt <= SPI_DEADLINES_PER_FAILED_LEAP;
}

/* For the work between two looks, which would take `usual_ns` at the program's mean rate. */
void spi_caution_note_stretch(spi_caution *caution, float ns, float usual_ns);

void spi_caution_note_deadline(spi_caution *caution, bool was_leapt_over);

#endif
