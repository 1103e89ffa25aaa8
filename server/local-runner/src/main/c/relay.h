/* The ports of the sandbox's loopback that lead to the gateway. Nothing here blocks. */
#pragma once

#include <poll.h>
#include <stddef.h>

#include "launch.h"

enum { MOST_RELAYS = 256, MOST_LINKS = 1024, MOST_RELAY_POLLS = MOST_RELAYS + 2 * MOST_LINKS };

/* Listens on the launch's ports, or exits. */
void relays_open(const struct launch *launch);

/* Fills in what the relays wait for, and returns how many entries that is. */
size_t relays_polls(struct pollfd *polls);

/* Does what those entries now allow. */
void relays_work(const struct pollfd *polls);

void relays_close(void);
