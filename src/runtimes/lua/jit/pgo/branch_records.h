/* In place of last-branch hardware: both tiers write every branch to a ring, which samples read. */
#ifndef SPL_BRANCH_RECORDS_H
#define SPL_BRANCH_RECORDS_H

#include <stdbool.h>
#include <stdint.h>

/* About a millisecond of an ordinary program. */
#define SPL_RING_SIZE 16384

typedef struct spl_branch_ring {
    uint32_t taken;
    uint64_t records[SPL_RING_SIZE];
} spl_branch_ring;

extern spl_branch_ring spl_branches;

void spl_begin_branch_records(void);

/* In generated code a version's id and a site; in the interpreter minus a function's, and a pc. */
static inline uint64_t spl_branch_record(int32_t owner, int place, bool has_jumped) {
    return (uint64_t)(uint32_t)owner << 32 | (uint32_t)(2 * place + has_jumped);
}

/* What the address of an instruction adds to its record, in which it has two places. */
static inline uint64_t spl_place_of(const uint32_t *position) {
    return (uintptr_t)position / (sizeof *position / 2);
}

static inline void spl_record_branch(uint64_t record) {
    spl_branches.records[spl_branches.taken++ % SPL_RING_SIZE] = record;
}

#endif
