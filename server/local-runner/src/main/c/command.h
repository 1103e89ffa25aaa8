/* The start of the run's command. */
#pragma once

#include <sys/types.h>

#include "launch.h"

struct command {
  pid_t pid;
  int out, err; /* the reading ends of its pipes, which do not block */
};

/* Returns once the command is confined and let go, or exits. */
struct command command_start(const struct launch *launch);
