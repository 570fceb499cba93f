/* The inline half of runtime.h. Names that begin with spi_ are private. */
#ifndef SAMPLEPOINT_ON_RUNTIME_H
#define SAMPLEPOINT_ON_RUNTIME_H

/* The fuel itself, for generated code that cannot call sp_fuel_debit. It has run out below 0. */
SP_API int32_t sp_fuel;

/*
 * Fuel that is not below this has run out. No refill is so large, so that still shows after seconds
 * of debits have wrapped around. Another thread may lower it to 0, to bring a look.
 */
#define SPI_FUEL_CEILING (1U << 20)
SP_API volatile uint32_t spi_fuel_ceiling;

SP_API sp_lmf *spi_lmf_head;
SP_API int64_t spi_bytes_until_sample;

SP_API void spi_fuel_expired(void);
SP_API void spi_sample_allocation(size_t size, const char *type);

static inline sp_lmf *sp_lmf_newest(void) {
    return spi_lmf_head;
}

static inline bool sp_lmf_is_running(const void *thread) {
    return spi_lmf_head->thread == thread;
}

static inline bool sp_fuel_debit(int32_t cost) {
    uint32_t left = (uint32_t)sp_fuel - (uint32_t)cost;
    sp_fuel = (int32_t)left;
    return left >= spi_fuel_ceiling;
}

static inline void sp_fuel_spend(int32_t cost) {
    if (sp_fuel_debit(cost)) {
        spi_fuel_expired();
    }
}

static inline void sp_allocated(size_t size, const char *type) {
    spi_bytes_until_sample -= (int64_t)size;
    if (spi_bytes_until_sample <= 0) {
        spi_sample_allocation(size, type);
    }
}

#endif
