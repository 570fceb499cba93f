/*
 * Work that waits for memory takes tens of times what it pays. A window that was sized for the work
 * before it goes right over it, and the sample lands in whatever pays next. Windows that are short
 * enough cost a few percent, so only a program that has such work gets them.
 *
 * The sign is a deadline that passes in a slow stretch. But the system's interrupts look the same,
 * and no caution helps against those. So it takes a row of slow stretches, which an interrupt does
 * not make, or else more such deadlines than interrupts explain.
 */
#include "caution.h"

#define SLOW_FACTOR 2.5F
/* For what a look may take beyond its estimate. */
#define SLOW_MARGIN_NS 100
#define LEAST_EXCESS_NS 1500
#define LONG_STRETCH_NS 100000
#define REMEMBERED_DEADLINES 32
#define MOST_INTERRUPTED_SHARE 0.3F
/* Work with a twentieth of the time nearly always has one of this many. */
#define CAUTIOUS_DEADLINES 64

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

void spi_caution_note_deadline(spi_caution *caution) {
    bool needs_caution = caution->other_excess_ns > LEAST_EXCESS_NS;
    if (spi_is_cautious(caution)) {
        caution->deadlines_left--;
    } else {
        float is_slow = caution->most_excess_ns > LEAST_EXCESS_NS ? 1 : 0;
        caution->slow_share += (is_slow - caution->slow_share) / REMEMBERED_DEADLINES;
        needs_caution |= caution->slow_share > MOST_INTERRUPTED_SHARE;
    }
    if (needs_caution) {
        bool was_so = spi_is_cautious(caution) && caution->has_long_stretches;
        caution->has_long_stretches = was_so || caution->most_excess_ns > LONG_STRETCH_NS;
        caution->deadlines_left = CAUTIOUS_DEADLINES;
    }
    caution->most_excess_ns = 0;
    caution->other_excess_ns = 0;
}
