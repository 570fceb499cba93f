#include "instances.h"

#include <math.h>
#include <stdlib.h>

/* Not kept inside the instance, whose memory an embedder may drop without closing it. */
typedef struct open_instance {
    const sp_runtime *runtime;
    const void *instance;
    struct open_instance *next;
} open_instance;

spi_guest_totals spi_guest;
static open_instance *newest;

void sp_instance_opened(const sp_runtime *runtime, const void *instance) {
    spi_guest.has_compiler |= runtime->has_compiler;
    open_instance *opened = runtime->heap_size != NULL ? malloc(sizeof *opened) : NULL;
    if (opened != NULL) {
        *opened = (open_instance){runtime, instance, newest};
        newest = opened;
    }
}

void sp_instance_closes(const void *instance) {
    for (open_instance **link = &newest; *link != NULL; link = &(*link)->next) {
        open_instance *open = *link;
        if (open->instance == instance) {
            *link = open->next;
            free(open);
            return;
        }
    }
}

void sp_compiled(void) {
    spi_guest.functions_compiled++;
}

double spi_instances_heap_size(void) {
    double size = newest != NULL ? 0 : NAN;
    for (const open_instance *open = newest; open != NULL; open = open->next) {
        size += (double)open->runtime->heap_size(open->instance);
    }
    return size;
}
