/* The last stretch before a deadline, on a fine clock. closing.c has the method. */
#ifndef SPI_CLOSING_H
#define SPI_CLOSING_H

#include <stdbool.h>
#include <stdint.h>

/* A closing begins within this of the deadline. */
#define SPI_NEAR_NS 4000

/* What the closings so far have shown. */
typedef struct spi_closing_history {
    float reading_ns;  /* in the last few, or 0 */
    float window_look; /* what a look takes after a window, in readings */
    float step_look;
    float upset_share; /* of a step's beginning, which the look before it has caused */
    float ns_per_step;
} spi_closing_history;

/* All but its history starts again from 0 at each deadline. */
typedef struct spi_closing {
    bool has_begun;
    float lag_ns;        /* what the looks have added to the program's own time */
    bool counts_windows; /* whose looks then add to the lag */
    uint32_t steps;
    float stepped_ns;
    float surplus_ns;     /* of the steps' work, what their fuel does not explain */
    uint32_t empty_steps; /* whose work seemed to take no time */
    float window_paid;    /* in the latest window, or 0 if that was too long to learn from */
    float window_work;    /* in readings */
    spi_closing_history history;
} spi_closing;

typedef struct spi_step {
    float elapsed_ns;
    float usual_ns;       /* what its fuel takes at the program's mean rate */
    bool is_fuel_telling; /* so that it can be learnt from */
    bool is_tiny;         /* by what its last hook paid */
} spi_step;

void spi_closing_init(spi_closing *closing);

static inline bool spi_is_closing(const spi_closing *closing) {
    return closing->has_begun;
}

/* Reads the clock a few times after the look at `began`. Returns whether it is fine. */
bool spi_closing_try(spi_closing *closing, uint64_t began);

/* Adds the look after a window to the lag, if it counts. Returns the rest of `elapsed_ns`. */
float spi_closing_note_window(spi_closing *closing, float paid, float elapsed_ns);

/* The same for a step. */
float spi_closing_note_step(spi_closing *closing, spi_step step);

/* For a look at the edge of timed work. */
void spi_closing_note_edge(spi_closing *closing);

/* Whether the work after this look is to be a step. */
bool spi_closing_wants_step(const spi_closing *closing, float distance_ns);

/* Learns from its steps, once the deadline has passed. */
void spi_closing_end(spi_closing *closing);

#endif
