#define _GNU_SOURCE
#include "relay.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sockets.h"
#include "wire.h"

/* Descriptors that the relays leave to the rest of init. */
enum { SPARE_DESCRIPTORS = 32 };

struct relay {
  int fd;
  const char *target; /* null for the gateway itself */
};

/* One direction of a link. It is read only while its buffer is empty. */
struct flow {
  size_t start, end;
  bool over;
  char bytes[32768];
};

struct link {
  int client;
  int gateway;     /* -1 while the gateway's backlog is full */
  bool tunnelling; /* the gateway has yet to answer CONNECT */
  struct flow up, down;
};

static struct relay relays[MOST_RELAYS];
static struct link *links[MOST_LINKS];
static size_t relay_count, link_count, most_links = MOST_LINKS;
static const char *gateway_socket;
static int gateway_port;

static void open_relay(int port, const char *target) {
  char name[16];
  errno = EMFILE;
  int fd = relay_count < MOST_RELAYS ? listen_loopback(port) : -1;
  if (fd < 0) {
    snprintf(name, sizeof name, "%d", port);
    wire_fail("cannot listen on port", name);
  }
  relays[relay_count++] = (struct relay){fd, target};
}

void relays_open(const struct launch *launch) {
  gateway_socket = launch->gateway_socket;
  gateway_port = launch->gateway_port;
  if (gateway_socket) {
    open_relay(gateway_port, NULL);
  }
  for (char **relay = launch->relays; *relay; relay++) {
    char *target;
    int port = strtol(*relay, &target, 10);
    open_relay(port, target + strspn(target, " "));
  }
  struct rlimit files;
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    size_t taken = SPARE_DESCRIPTORS + relay_count;
    size_t room = files.rlim_cur > taken ? (files.rlim_cur - taken) / 2 : 0;
    most_links = room < most_links ? room : most_links;
  }
}

static bool holds_bytes(const struct flow *flow) { return flow->start < flow->end; }

static bool wants_bytes(const struct flow *flow) { return !flow->over && !holds_bytes(flow); }

static struct pollfd waiting(int fd, bool to_read, bool to_write) {
  short events = (to_read ? POLLIN : 0) | (to_write ? POLLOUT : 0);
  /* Poll reports a hang-up even where no event is asked for. */
  return (struct pollfd){.fd = events ? fd : -1, .events = events};
}

size_t relays_polls(struct pollfd *polls) {
  size_t count = 0;
  for (size_t i = 0; i < relay_count; i++) {
    polls[count++] = waiting(relays[i].fd, link_count < most_links, false);
  }
  for (size_t i = 0; i < link_count; i++) {
    struct link *link = links[i];
    bool open = link->gateway >= 0 && !link->tunnelling;
    polls[count++] = waiting(open ? link->client : -1, wants_bytes(&link->up), holds_bytes(&link->down));
    polls[count++] =
        waiting(link->gateway, link->tunnelling || wants_bytes(&link->down), holds_bytes(&link->up));
  }
  return count;
}

static void deliver(struct flow *flow, int to) {
  if (holds_bytes(flow)) {
    ssize_t count = send(to, flow->bytes + flow->start, flow->end - flow->start, MSG_NOSIGNAL);
    if (count >= 0) {
      flow->start += count;
    } else if (errno != EAGAIN) {
      /* The other direction may still hold an answer. */
      flow->start = flow->end;
      flow->over = true;
    }
  }
}

static void carry(struct flow *flow, int from, int to) {
  if (wants_bytes(flow)) {
    ssize_t count = recv(from, flow->bytes, sizeof flow->bytes, 0);
    if (count > 0) {
      flow->start = 0;
      flow->end = count;
    } else if (count == 0 || errno != EAGAIN) {
      flow->over = true;
      shutdown(to, SHUT_WR);
    }
  }
  deliver(flow, to);
}

/* Returns false if the gateway refuses. What follows its answer is already the service's. */
static bool tunnel(struct link *link) {
  struct flow *answer = &link->down;
  deliver(&link->up, link->gateway);
  ssize_t count =
      recv(link->gateway, answer->bytes + answer->end, sizeof answer->bytes - answer->end, 0);
  if (count <= 0) {
    return count < 0 && errno == EAGAIN;
  }
  answer->end += count;
  char *gap = memmem(answer->bytes, answer->end, "\r\n\r\n", 4);
  if (!gap) {
    return true;
  }
  answer->start = gap + 4 - answer->bytes;
  link->tunnelling = false;
  return memcmp(answer->bytes + strlen("HTTP/1.1"), " 200", 4) == 0;
}

/* Returns false once the link is over. */
static bool advance(struct link *link) {
  if (link->gateway < 0) {
    link->gateway = gateway_socket ? connect_unix(gateway_socket, SOCK_NONBLOCK)
                                   : connect_loopback(gateway_port, SOCK_NONBLOCK);
    return link->gateway >= 0 || errno == EAGAIN;
  }
  if (link->tunnelling) {
    return tunnel(link);
  }
  carry(&link->up, link->client, link->gateway);
  carry(&link->down, link->gateway, link->client);
  return !link->up.over || !link->down.over;
}

static void drop(struct link *link) {
  close(link->client);
  close(link->gateway);
  free(link);
}

static void admit(const struct relay *relay) {
  int client = accept4(relay->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
  struct link *link = client < 0 ? NULL : calloc(1, sizeof *link);
  if (!link) {
    close(client);
    return;
  }
  link->client = client;
  link->gateway = -1;
  if (relay->target) {
    link->tunnelling = true;
    link->up.end = snprintf(link->up.bytes, sizeof link->up.bytes, "CONNECT %.999s HTTP/1.0\r\n\r\n",
                            relay->target);
  }
  if (advance(link)) {
    links[link_count++] = link;
  } else {
    drop(link);
  }
}

void relays_work(const struct pollfd *polls) {
  const struct pollfd *pair = polls + relay_count;
  size_t kept = 0;
  for (size_t i = 0; i < link_count; i++, pair += 2) {
    bool due = links[i]->gateway < 0 || pair[0].revents || pair[1].revents;
    if (!due || advance(links[i])) {
      links[kept++] = links[i];
    } else {
      drop(links[i]);
    }
  }
  link_count = kept;
  for (size_t i = 0; i < relay_count; i++) {
    if (polls[i].revents && link_count < most_links) {
      admit(&relays[i]);
    }
  }
}

void relays_close(void) {
  while (link_count > 0) {
    drop(links[--link_count]);
  }
  while (relay_count > 0) {
    close(relays[--relay_count].fd);
  }
}
