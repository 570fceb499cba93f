#include "symbols.h"

#define FIRST_ADDRESS 0x10000U
#define ADDRESS_SPACE (UINT32_MAX - FIRST_ADDRESS)
/* Methods then differ in one byte and their lines in another, which compresses better. */
#define ALIGNMENT 256U
/* Beyond this, addresses are too scarce to be skipped. */
#define ALIGNED_SPACE (1U << 24)

static uint64_t module_id_of(const spi_symbols *symbols, const sp_runtime *runtime) {
    for (size_t index = 0; index < symbols->module_count; index++) {
        if (symbols->modules[index] == runtime) {
            return index + 1;
        }
    }
    return 0;
}

static bool announce_module(spi_symbols *symbols, spi_event_target target,
                            const sp_runtime *runtime) {
    if (module_id_of(symbols, runtime) != 0 || symbols->module_count == SPI_MAX_MODULES) {
        return true;
    }
    if (!spi_write_module(target, SPI_ON_LOAD, symbols->module_count + 1, runtime->name)) {
        return false;
    }
    symbols->modules[symbols->module_count++] = runtime;
    return true;
}

static bool give_addresses(spi_symbols *symbols, spi_method *method) {
    if (method->address == 0 && method->line_count <= ADDRESS_SPACE - symbols->addresses_used) {
        method->address = FIRST_ADDRESS + symbols->addresses_used;
        symbols->addresses_used += method->line_count;
        if (symbols->addresses_used < ALIGNED_SPACE) {
            symbols->addresses_used += -symbols->addresses_used % ALIGNMENT;
        }
    }
    return method->address != 0;
}

bool spi_symbols_announce(spi_symbols *symbols, spi_event_target target, spi_method *method) {
    if (!method->is_announced && give_addresses(symbols, method) &&
        announce_module(symbols, target, method->runtime)) {
        uint64_t module_id = module_id_of(symbols, method->runtime);
        method->is_announced = spi_write_method(target, SPI_ON_LOAD, module_id, method);
    }
    return method->is_announced;
}

static void write_modules(const spi_symbols *symbols, spi_event_target target,
                          spi_occasion occasion) {
    for (size_t index = 0; index < symbols->module_count; index++) {
        spi_write_module(target, occasion, index + 1, symbols->modules[index]->name);
    }
}

void spi_symbols_start_over(const spi_symbols *symbols, spi_event_target target,
                            spi_methods *methods) {
    write_modules(symbols, target, SPI_ON_LOAD);
    for (spi_method *method = methods->by_id; method != NULL; method = method->hh.next) {
        method->is_announced = false;
    }
}

void spi_symbols_write_rundown(const spi_symbols *symbols, spi_event_target target,
                               const spi_methods *methods) {
    spi_write_rundown_begin(target);
    /* The rundown only repeats, so it gives way when the sink is not keeping up. */
    for (const spi_method *method = methods->by_id;
         method != NULL && !spi_nettrace_is_congested(target.writer); method = method->hh.next) {
        if (method->is_announced) {
            spi_write_method(target, SPI_ON_RUNDOWN, module_id_of(symbols, method->runtime),
                             method);
        }
    }
    write_modules(symbols, target, SPI_ON_RUNDOWN);
    spi_write_rundown_end(target);
}
