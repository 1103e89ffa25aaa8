/* Samples of what the command uses. */
#pragma once

#include <stdbool.h>

/* Call before the command starts. Exits if /proc cannot be read. */
void usage_open(void);

/* Of all processes but init. Negative if they cannot be counted. */
long usage_threads(void);

/* Whether the kernel has killed a process of this container for want of memory. */
bool usage_ran_out_of_memory(void);
