#define _GNU_SOURCE
#include "wire.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sockets.h"

enum { HEAD = 5, LONGEST_FRAME = 16 << 20 };

static int wire = -1;
static char outgoing[HEAD + WIRE_CHUNK];
static size_t sent, filled;

int wire_connect(const char *address) {
  if (strncmp(address, "tcp:", 4) == 0) {
    wire = connect_loopback(atoi(address + 4), 0);
  } else if (strncmp(address, "unix:", 5) == 0) {
    wire = connect_unix(address + 5, 0);
  } else {
    errno = EINVAL;
  }
  return wire;
}

static bool receive_all(char *bytes, size_t length) {
  while (length > 0) {
    ssize_t count = recv(wire, bytes, length, 0);
    if (count <= 0) {
      return false;
    }
    bytes += count;
    length -= count;
  }
  return true;
}

char *wire_receive(enum frame type, size_t *length) {
  char head[HEAD];
  uint32_t size;
  if (!receive_all(head, HEAD) || head[0] != (char)type) {
    return NULL;
  }
  memcpy(&size, head + 1, sizeof size);
  *length = ntohl(size);
  char *bytes = *length <= LONGEST_FRAME ? calloc(*length + 1, 1) : NULL;
  if (bytes && !receive_all(bytes, *length)) {
    free(bytes);
    return NULL;
  }
  return bytes;
}

bool wire_busy(void) { return sent < filled; }

void wire_flush(bool wait) {
  while (wire_busy()) {
    int flags = MSG_NOSIGNAL | (wait ? 0 : MSG_DONTWAIT);
    ssize_t count = send(wire, outgoing + sent, filled - sent, flags);
    if (count < 0 && errno == EAGAIN) {
      return;
    }
    if (count < 0) {
      /* Nobody listens any more. The kernel ends all other processes with this one. */
      _exit(EXIT_FAILURE);
    }
    sent += count;
  }
}

void wire_send(enum frame type, const void *bytes, size_t length) {
  uint32_t size = htonl(length);
  wire_flush(true);
  outgoing[0] = type;
  memcpy(outgoing + 1, &size, sizeof size);
  memcpy(outgoing + HEAD, bytes, length);
  sent = 0;
  filled = HEAD + length;
  wire_flush(false);
}

void wire_send_numbers(enum frame type, uint32_t first, uint32_t second) {
  uint32_t numbers[] = {htonl(first), htonl(second)};
  wire_send(type, numbers, sizeof numbers);
  wire_flush(true);
}

void wire_fail(const char *what, const char *name) {
  char text[1024];
  snprintf(text, sizeof text, "%s%s%.400s%s%s", what, *name ? " " : "", name, errno ? ": " : "",
           errno ? strerror(errno) : "");
  wire_send(FRAME_FAILED, text, strlen(text));
  wire_flush(true);
  _exit(EXIT_FAILURE);
}
