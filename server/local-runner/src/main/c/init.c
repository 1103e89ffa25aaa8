/* The first process of a sandbox that is made from an image: `init tcp:PORT` or `init unix:PATH`.
 *
 * It runs one command, and reports its output and its ending on one socket. The bot has the same
 * user, but cannot get at that socket or change the report: init is not dumpable, which closes its
 * memory and its descriptors, and the kernel shields a namespace's first process from signals. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "command.h"
#include "launch.h"
#include "relay.h"
#include "usage.h"
#include "wire.h"

enum { TICK_MILLIS = 20, CONNECT_MILLIS = 60000, RETRY_MILLIS = 5, BY_SIGNAL = 128 };

/* Why a run ends. InitSandbox.java has the same numbers. */
enum reason { NOT_YET = -1, EXITED, STOPPED, TERMINATED, MEMORY, PROCESSES, UNWATCHED };

enum { WIRE, SIGNALS, OUT, ERR, OWN_POLLS };

static int wire, signals;
static struct command command;
static int status = -1;

static long long millis(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* Takes the pending signals, and says whether one was SIGTERM from outside the sandbox. Only there
 * has a sender no process id, and only kill() is sure to give the true one. A bot that
 * uses up its queue of signals can feign one, which fails its own run. */
static bool told_to_terminate(void) {
  struct signalfd_siginfo pending[2];
  bool told = false;
  ssize_t bytes = read(signals, pending, sizeof pending);
  for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *pending; i++) {
    told |= pending[i].ssi_signo == SIGTERM && pending[i].ssi_code == SI_USER && !pending[i].ssi_pid;
  }
  return told;
}

static void watch_signals(void) {
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGTERM);
  sigaddset(&watched, SIGCHLD);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &watched, NULL);
  signals = signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* Before the launch there is nothing to report, so SIGTERM simply ends init. */
static bool await_readable(int fd, int timeout) {
  struct pollfd polls[] = {{.fd = fd, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
  poll(polls, 2, timeout);
  if (told_to_terminate()) {
    exit(BY_SIGNAL + SIGTERM);
  }
  return polls[0].revents;
}

static void connect_patiently(const char *address) {
  long long deadline = millis() + CONNECT_MILLIS;
  while ((wire = wire_connect(address)) < 0) {
    if ((errno != ECONNREFUSED && errno != ENOENT) || millis() > deadline) {
      fprintf(stderr, "countersign: init cannot connect to %s: %s.\n", address, strerror(errno));
      exit(EXIT_FAILURE);
    }
    await_readable(-1, RETRY_MILLIS);
  }
}

/* Returns whether there was a process to reap. */
static bool reap(int flags) {
  int how;
  pid_t pid = waitpid(-1, &how, flags | __WALL);
  /* A later process may get the same id. */
  if (pid == command.pid && status < 0) {
    status = WIFEXITED(how) ? WEXITSTATUS(how) : BY_SIGNAL + WTERMSIG(how);
  }
  return pid > 0;
}

/* Sends what the pipe holds, up to one chunk. Returns whether it held anything. */
static bool forward(int *pipe, enum frame stream) {
  static char chunk[WIRE_CHUNK];
  ssize_t count = read(*pipe, chunk, sizeof chunk);
  if (count > 0) {
    wire_send(stream, chunk, count);
  } else if (count == 0) {
    close(*pipe);
    *pipe = -1;
  }
  return count > 0;
}

/* The streams take turns, so that a flood on one cannot silence the other. */
static void forward_one(bool out, bool err) {
  static bool err_is_next;
  if (err && (err_is_next || !out)) {
    forward(&command.err, FRAME_ERR);
    err_is_next = false;
  } else if (out) {
    forward(&command.out, FRAME_OUT);
    err_is_next = true;
  }
}

static enum reason judge_usage(long most_threads) {
  long threads = usage_threads();
  if (usage_ran_out_of_memory()) {
    return MEMORY;
  }
  return threads < 0 ? UNWATCHED : threads > most_threads ? PROCESSES : NOT_YET;
}

/* Never blocks on the wire: a slow reader holds up the command's output, and nothing else. */
static enum reason supervise(long most_threads) {
  static struct pollfd polls[OWN_POLLS + MOST_RELAY_POLLS];
  long long next_sample = 0;
  for (;;) {
    bool busy = wire_busy();
    polls[WIRE] = (struct pollfd){.fd = wire, .events = POLLIN | (busy ? POLLOUT : 0)};
    polls[SIGNALS] = (struct pollfd){.fd = signals, .events = POLLIN};
    polls[OUT] = (struct pollfd){.fd = busy ? -1 : command.out, .events = POLLIN};
    polls[ERR] = (struct pollfd){.fd = busy ? -1 : command.err, .events = POLLIN};
    if (poll(polls, OWN_POLLS + relays_polls(polls + OWN_POLLS), TICK_MILLIS) < 0) {
      if (errno == EINTR) {
        continue;
      }
      return UNWATCHED;
    }
    if (polls[WIRE].revents & ~POLLOUT) {
      return STOPPED;
    }
    if (polls[SIGNALS].revents && told_to_terminate()) {
      return TERMINATED;
    }
    /* Bounded, so that a stream of dying processes cannot put the sample off. */
    for (int reaped = 0; reaped < 256 && reap(WNOHANG); reaped++) {
    }
    if (status >= 0 || millis() >= next_sample) {
      enum reason reason = judge_usage(most_threads);
      if (reason != NOT_YET || status >= 0) {
        return reason == NOT_YET ? EXITED : reason;
      }
      next_sample = millis() + TICK_MILLIS;
    }
    wire_flush(false);
    forward_one(polls[OUT].revents, polls[ERR].revents);
    relays_work(polls + OWN_POLLS);
  }
}

static void end_all_processes(void) {
  /* No process can fork its way past this: the kernel signals them all under one lock. */
  kill(-1, SIGKILL);
  while (reap(0)) {
  }
}

int main(int count, char **arguments) {
  if (count != 2 || getpid() != 1) {
    fputs("countersign: init must be a container's first process, as `init tcp:PORT` or "
          "`init unix:PATH`.\n",
          stderr);
    return 2;
  }
  if (prctl(PR_SET_DUMPABLE, 0) < 0) {
    perror("countersign: init cannot shield itself");
    return EXIT_FAILURE;
  }
  /* What a runtime left open must not pass to the command. */
  for (int fd = STDERR_FILENO + 1; fd < 1024; fd++) {
    close(fd);
  }
  watch_signals();
  connect_patiently(arguments[1]);
  wire_send_numbers(FRAME_HELLO, WIRE_VERSION, getuid());
  while (!await_readable(wire, -1)) {
  }

  struct launch launch = launch_receive();
  if (getuid() == 0 || geteuid() == 0) {
    errno = 0;
    wire_fail("the container runs as root", "");
  }
  usage_open();
  relays_open(&launch);
  command = command_start(&launch);
  wire_send(FRAME_RUNNING, "", 0);

  enum reason reason = supervise(launch.processes);
  end_all_processes();
  relays_close();
  while (forward(&command.out, FRAME_OUT) || forward(&command.err, FRAME_ERR)) {
  }
  wire_send_numbers(FRAME_ENDING, reason, status);

  /* A pod has to outlive its command, for the result to be collected. */
  char ignored[64];
  while (recv(wire, ignored, sizeof ignored, 0) > 0) {
  }
  return reason == TERMINATED ? BY_SIGNAL + SIGTERM : EXIT_SUCCESS;
}
