/* Stream sockets that close on exec. Each function returns one, or -1 and errno. */
#pragma once

/* The flags are 0 or SOCK_NONBLOCK. */
int connect_loopback(int port, int flags);
int connect_unix(const char *path, int flags);

/* Neither it nor what it accepts delays small writes. It does not block. */
int listen_loopback(int port);
