/* What a trace needs to become a PGO profile. docs/formats.md describes these events. */
#ifndef SPL_PGO_EVENTS_H
#define SPL_PGO_EVENTS_H

#include "samplepoint/event.h"
#include "instrumented.h"

void spl_write_flow_graph(const Proto *proto, const spl_schema *schema);
void spl_write_instrumented(const spl_instrumented *function);
void spl_write_branch_burst(uint64_t branches, const char *records);

#endif
