#ifndef SPQ_STACK_H
#define SPQ_STACK_H

#include <stdbool.h>
#include <stddef.h>

/* If set, it is asked before a stack overflow is thrown, `excess` bytes past the runtime's limit.
 */
extern bool (*spq_stack_can_grow)(size_t excess);

#endif
