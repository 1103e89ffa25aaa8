/* What holds the command beyond its container's own settings. */
#pragma once

#include "launch.h"

/* Confines the calling process and all that it starts, or fails on the wire. */
void confine(const struct launch *launch);
