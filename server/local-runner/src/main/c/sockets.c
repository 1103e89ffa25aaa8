#define _GNU_SOURCE
#include "sockets.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const int ON = 1;

static int give_up(int fd) {
  int cause = errno;
  close(fd);
  errno = cause;
  return -1;
}

static struct sockaddr_in loopback(int port) {
  return (struct sockaddr_in){
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static int tcp_socket(int flags) {
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
  if (fd >= 0) {
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &ON, sizeof ON);
  }
  return fd;
}

static int connected(int fd, const void *address, socklen_t size) {
  if (fd >= 0 && connect(fd, (const struct sockaddr *)address, size) < 0 && errno != EINPROGRESS) {
    return give_up(fd);
  }
  return fd;
}

int connect_loopback(int port, int flags) {
  struct sockaddr_in address = loopback(port);
  return connected(tcp_socket(flags), &address, sizeof address);
}

int connect_unix(const char *path, int flags) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlen(path) >= sizeof address.sun_path) {
    errno = ENAMETOOLONG;
    return -1;
  }
  strcpy(address.sun_path, path);
  return connected(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0), &address, sizeof address);
}

int listen_loopback(int port) {
  struct sockaddr_in address = loopback(port);
  int fd = tcp_socket(SOCK_NONBLOCK);
  if (fd < 0) {
    return -1;
  }
  setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &ON, sizeof ON);
  if (bind(fd, (struct sockaddr *)&address, sizeof address) < 0 || listen(fd, SOMAXCONN) < 0) {
    return give_up(fd);
  }
  return fd;
}
