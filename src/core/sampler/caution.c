/*
 * Work that waits for memory takes tens of times what it pays. A window that was sized for the work
 * before it goes right over it, and the sample lands in whatever pays next. Windows that are short
 * enough cost a few percent, so only a program that has such work gets them.
 *
 * The sign is a deadline that passes in a slow stretch. But the system's interrupts look the same,
 * and no caution helps against those. So it takes a row of slow stretches, which an interrupt does
 * not make, or else more such deadlines than interrupts explain. Only a deadline within a few times
 * the length of such a row needs the short windows.
 *
 * An interrupt is seldom long enough to carry a leap over its deadline. So a second leap that does
 * soon after another ends all leaps for a while, which bounds the share of the samples that they
 * can put in the wrong place.
 */
#include "caution.h"

#include "bounds.h"

#define SLOW_FACTOR 2.5F
/* For what a look may take beyond its estimate. */
#define SLOW_MARGIN_NS 100
#define LEAST_EXCESS_NS 1500
#define LONG_STRETCH_NS 100000
#define REMEMBERED_DEADLINES 32
#define MOST_INTERRUPTED_SHARE 0.3F
/* So caution lasts while slow work has about one deadline in this many. Less cannot lose much. */
#define CAUTIOUS_DEADLINES_PER_SIGN 14
#define MOST_CAUTIOUS_DEADLINES 128
#define REACH_PER_EXCESS 6
/* At each deadline in a shorter row. */
#define KEPT_REACH 0.8F

void spi_caution_note_stretch(spi_caution *caution, float ns, float usual_ns) {
    float excess_ns = ns - usual_ns;
    if (ns <= usual_ns * SLOW_FACTOR + SLOW_MARGIN_NS) {
        caution->most_excess_ns = 0;
        caution->other_excess_ns = 0;
    } else if (excess_ns > caution->most_excess_ns) {
        caution->other_excess_ns += caution->most_excess_ns;
        caution->most_excess_ns = excess_ns;
    } else {
        caution->other_excess_ns += excess_ns;
    }
}

static bool needs_caution(spi_caution *caution, bool is_slow) {
    bool has_row = caution->other_excess_ns > LEAST_EXCESS_NS;
    if (spi_is_cautious(caution)) {
        return has_row;
    }
    caution->slow_share += ((is_slow ? 1.0F : 0) - caution->slow_share) / REMEMBERED_DEADLINES;
    return has_row || caution->slow_share > MOST_INTERRUPTED_SHARE;
}

void spi_caution_note_deadline(spi_caution *caution, bool was_leapt_over) {
    if (was_leapt_over) {
        caution->leap_debt += SPI_DEADLINES_PER_FAILED_LEAP;
    } else if (caution->leap_debt > 0) {
        caution->leap_debt--;
    }

    float excess_ns = caution->most_excess_ns + caution->other_excess_ns;
    if (excess_ns > LEAST_EXCESS_NS) {
        caution->reach_ns =
            spi_at_least(excess_ns * REACH_PER_EXCESS, caution->reach_ns * KEPT_REACH);
    }
    if (needs_caution(caution, caution->most_excess_ns > LEAST_EXCESS_NS)) {
        bool was_so = spi_is_cautious(caution) && caution->has_long_stretches;
        caution->has_long_stretches = was_so || caution->most_excess_ns > LONG_STRETCH_NS;
        uint32_t left = caution->deadlines_left + CAUTIOUS_DEADLINES_PER_SIGN;
        caution->deadlines_left = left < MOST_CAUTIOUS_DEADLINES ? left : MOST_CAUTIOUS_DEADLINES;
    } else if (spi_is_cautious(caution)) {
        caution->deadlines_left--;
    }
    caution->most_excess_ns = 0;
    caution->other_excess_ns = 0;
}
