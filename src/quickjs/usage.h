/* JS_ComputeMemoryUsage walks the whole heap, which is too slow to do at every call. */
#ifndef SPQ_USAGE_H
#define SPQ_USAGE_H

#include "quickjs.h"

size_t spq_heap_bytes(const JSRuntime *rt);

#endif
