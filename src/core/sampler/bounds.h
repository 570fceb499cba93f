/* Unlike fminf and fmaxf, these are never calls. */
#ifndef SPI_BOUNDS_H
#define SPI_BOUNDS_H

static inline float spi_at_most(float value, float most) {
    return value < most ? value : most;
}

static inline float spi_at_least(float value, float least) {
    return value > least ? value : least;
}

static inline float spi_between(float value, float least, float most) {
    return spi_at_most(spi_at_least(value, least), most);
}

static inline float spi_within(float value, float most) {
    return spi_between(value, -most, most);
}

#endif
