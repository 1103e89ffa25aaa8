/* What to run, and how. InitLaunch.java writes it. */
#pragma once

#include <stddef.h>

/* Each list ends with a null. */
struct launch {
  char **command;
  char **variables;         /* NAME=value */
  char **writable;          /* folders that must exist */
  char **temporary;         /* folders that take writes if they exist */
  char **relays;            /* PORT HOST:PORT */
  const char *input;
  const char *gateway_socket; /* null where another process holds the gateway's port */
  int gateway_port;
  long processes;
  void *filter;
  size_t filter_bytes;
};

/* Reads the filter and the launch from the wire, or exits. */
struct launch launch_receive(void);
