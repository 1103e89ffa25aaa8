#include "launch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "wire.h"

/* A launch is a row of fields: a letter, a text and a NUL. */
static char **fields(char *bytes, size_t length, char letter) {
  size_t count = 0;
  for (char *field = bytes; field < bytes + length; field += strlen(field) + 1) {
    count += *field == letter;
  }
  char **list = calloc(count + 1, sizeof *list);
  if (!list) {
    wire_fail("cannot hold the launch", "");
  }
  count = 0;
  for (char *field = bytes; field < bytes + length; field += strlen(field) + 1) {
    if (*field == letter) {
      list[count++] = field + 1;
    }
  }
  return list;
}

static const char *single(char *bytes, size_t length, char letter, const char *otherwise) {
  char **list = fields(bytes, length, letter);
  const char *value = list[0] ? list[0] : otherwise;
  free(list);
  return value;
}

struct launch launch_receive(void) {
  size_t filter_bytes = 0, length = 0;
  void *filter = wire_receive(FRAME_FILTER, &filter_bytes);
  char *bytes = filter ? wire_receive(FRAME_LAUNCH, &length) : NULL;
  if (!bytes) {
    errno = 0;
    wire_fail("no launch came", "");
  }
  struct launch launch = {
      .command = fields(bytes, length, 'a'),
      .variables = fields(bytes, length, 'e'),
      .writable = fields(bytes, length, 'w'),
      .temporary = fields(bytes, length, 't'),
      .relays = fields(bytes, length, 'r'),
      .input = single(bytes, length, 'i', "/dev/null"),
      .gateway_socket = single(bytes, length, 's', NULL),
      .gateway_port = atoi(single(bytes, length, 'g', "0")),
      .processes = atol(single(bytes, length, 'p', "0")),
      .filter = filter,
      .filter_bytes = filter_bytes,
  };
  if (!launch.command[0] || launch.gateway_port <= 0 || launch.processes <= 0) {
    errno = 0;
    wire_fail("the launch is incomplete", "");
  }
  return launch;
}
