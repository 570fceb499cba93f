/*
 * Hands an engine's code events to the listeners that were asked for. Any thread may report code:
 * all listeners are done with one function before they hear of the next.
 */
#ifndef SPN_HUB_H
#define SPN_HUB_H

#include "listener.h"

typedef struct spn_hub spn_hub;

/* Told once about each listener that cannot start or go on. It must not use the hub. */
typedef void (*spn_problem_handler)(const char *listener_name, const char *text);

/* Has no listeners yet. Null if there is no memory. */
spn_hub *spn_hub_create(spn_problem_handler on_problem);

/* Before any code is reported. Returns whether the listener has started. */
bool spn_hub_add(spn_hub *hub, const spn_listener *listener, const char *folder);

/* Frees whatever was loaded in the same place, since not every engine reports that. */
void spn_hub_load(spn_hub *hub, const spn_code *code);

/* For code with no source, once its bytes are at `to`. */
void spn_hub_move(spn_hub *hub, const uint8_t *from, const uint8_t *to);

/* Does nothing if no code starts there. */
void spn_hub_unload(spn_hub *hub, const uint8_t *start);

/* No other call may be running. Returns whether every listener heard of all code. */
bool spn_hub_close(spn_hub *hub);

#endif
