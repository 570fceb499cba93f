/* uthash, set up so that running out of memory fails one insertion and not the program. */
#ifndef SPI_HASH_H
#define SPI_HASH_H

#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
/* A byte loop: a fraction of the code of the default hash, and quick on our short keys. */
#define HASH_FUNCTION HASH_FNV
#include <uthash.h>

/* Whether the last HASH_ADD of `entry` succeeded. */
#define SPI_HASH_WAS_ADDED(entry) ((entry)->hh.tbl != NULL)

/* Empties the table and frees its entries, which are single blocks from malloc. */
#define SPI_HASH_FREE_ALL(type, table)         \
    do {                                       \
        typedef type entry_type;               \
        entry_type *entry = (table);           \
        HASH_CLEAR(hh, table);                 \
        while (entry != NULL) {                \
            entry_type *next = entry->hh.next; \
            free(entry);                       \
            entry = next;                      \
        }                                      \
    } while (0)

#endif
