#define _GNU_SOURCE
#include "usage.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wire.h"

/* Both stay open, as the bot can lower init's limit on open files. */
static DIR *processes;
static int memory_events;
static long kills_before;

static long kills(void) {
  static const char FIELD[] = "\noom_kill ";
  char text[512] = "";
  char *field = pread(memory_events, text, sizeof text - 1, 0) > 0 ? strstr(text, FIELD) : NULL;
  return field ? atol(field + strlen(FIELD)) : 0;
}

void usage_open(void) {
  processes = opendir("/proc");
  if (!processes) {
    wire_fail("cannot read", "/proc");
  }
  /* A container sees its own cgroup at the top: of version 2, or else of version 1. */
  memory_events = open("/sys/fs/cgroup/memory.events", O_RDONLY | O_CLOEXEC);
  if (memory_events < 0) {
    memory_events = open("/sys/fs/cgroup/memory/memory.oom_control", O_RDONLY | O_CLOEXEC);
  }
  kills_before = kills();
}

long usage_threads(void) {
  long threads = 0;
  rewinddir(processes);
  for (;;) {
    errno = 0;
    struct dirent *entry = readdir(processes);
    if (!entry) {
      return errno ? -1 : threads;
    }
    char path[32];
    struct stat tasks;
    int pid = atoi(entry->d_name);
    snprintf(path, sizeof path, "%d/task", pid);
    /* That folder has one link for each thread, besides the usual two. */
    if (pid > 1 && fstatat(dirfd(processes), path, &tasks, 0) == 0) {
      threads += tasks.st_nlink > 2 ? tasks.st_nlink - 2 : 1;
    }
  }
}

bool usage_ran_out_of_memory(void) { return kills() > kills_before; }
