/* What outlives compiling: one version of a function's code, its inline tree and its sites. */
#ifndef SPL_SITES_H
#define SPL_SITES_H

#include <stdbool.h>

#include "lobject.h"

/* One inlined call. The compiled function itself has no node. */
typedef struct spl_node {
    const struct spl_node *parent; /* whose frame lies below, or null for the function's own */
    struct spl_code *code;         /* of the inlinee; a counted reference */
    const Proto *proto;            /* dangles once `code` has lost its own */
    const Instruction *call;       /* in the parent, just past the call */
    uint16_t number;               /* from 1 */
    uint16_t base;                 /* its first register, among those of the compiled function */
    int16_t results;               /* how many the parent wants */
    bool is_tail_call;             /* it took the place of an inlinee that the parent called */
} spl_node;

/* In debug info and branch records, a site's number is this plus its instruction's offset. */
static inline int spl_site_base(const spl_node *node) {
    const int numbers_per_node = 10000;
    return node != NULL ? node->number * numbers_per_node : 0;
}

typedef enum spl_site_kind {
    SITE_INSTRUCTION,
    SITE_UNSEEN,     /* an instruction that had never run, and has no code but an exit */
    SITE_LOOP_ENTRY, /* the guards of the types that a loop keeps */
    SITE_FIRST_CALL, /* of an iterator, which is the loop's last instruction done ahead */
    SITE_REJOINED,   /* the rest of an instruction after its paths have met */
    SITE_FALLBACK,   /* a real call, where an inlinee or an intrinsic would not do */
    SITE_INTRINSIC
} spl_site_kind;

/*
 * A place in generated code. Fuel is paid for runs: chains of sites, each of which can only have
 * been reached from the one before. So a sample can go to any site of a run, in any inlinee.
 */
typedef struct spl_site {
    const Instruction *position; /* just past the instruction */
    Instruction instruction;
    const spl_node *node;
    const struct spl_site *previous;    /* in its run, or null */
    const struct spl_site *earlier_run; /* generated code keeps this at the end of a run */
    int32_t run_cost;                   /* up to and including this site */
    uint32_t wasm_offset;
    uint32_t misses; /* how often a guard here has failed */
    /* Kept from the first miss, since an inlinee may be freed before its count is written. */
    int32_t missed_line;
    uint16_t missed_offset;
    uint8_t kind;
    uint8_t intrinsic;
    bool is_from_above : 1; /* for a loop's entry: not from the interpreter */
    bool has_toll : 1;      /* just before it: see emit/tolls.h */
    bool is_set_apart : 1;  /* by a toll on each side */
} spl_site;

/* Fuel lies within a ceiling of 0, so what tolls have taken can be told from the rest. */
#define SPL_TOLL ((int32_t)(2 * SPI_FUEL_CEILING))

static inline int32_t spl_own_cost(const spl_site *site) {
    return site->run_cost - (site->previous != NULL ? site->previous->run_cost : 0);
}

/* An intrinsic that has to call its builtin after all is blamed for that too. */
static inline const spl_site *spl_blamed_for(const spl_site *site) {
    bool follows_intrinsic = site->previous != NULL && site->previous->kind == SITE_INTRINSIC;
    return site->kind == SITE_FALLBACK && follows_intrinsic ? site->previous : site;
}

#define SPL_MAX_NODES 48

typedef struct spl_version {
    struct spl_version *older; /* kept, since a frame may still be running it */
    struct spl_code_module *module;
    spl_compiled_code entry;
    const char *trigger;
    uint32_t id;
    uint32_t function_index;
    uint32_t body_offset;
    uint32_t body_size;
    int32_t misses_left; /* before it is compiled again */
    size_t site_count;
    spl_site *sites; /* by rising wasm offset */
    size_t node_count;
    spl_node *nodes[SPL_MAX_NODES]; /* parents first */
} spl_version;

/* As the position of an LMF record, a site is told from an instruction by its lowest bit. */
static inline const void *spl_site_as_position(const spl_site *site) {
    return (const char *)site + 1;
}

static inline const spl_site *spl_position_as_site(const void *position) {
    return (uintptr_t)position & 1 ? (const void *)((const char *)position - 1) : NULL;
}

#endif
