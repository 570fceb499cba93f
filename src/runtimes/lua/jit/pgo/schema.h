/* What ties a PGO profile's data to one function's bytecode. */
#ifndef SPL_SCHEMA_H
#define SPL_SCHEMA_H

#include "lobject.h"

typedef struct spl_schema {
    char digits[17];
} spl_schema;

/* It owes nothing to names or lines, so an edit elsewhere in the file leaves it as it was. */
spl_schema spl_schema_of(const Proto *proto);

#endif
