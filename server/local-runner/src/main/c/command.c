#define _GNU_SOURCE
#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "confine.h"
#include "wire.h"

static const char WORKSPACE[] = "/workspace";
static const char USUAL_PATH[] = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin";

/* How the variables start that a cluster or an engine adds to the image's. */
static const char *const NOT_THE_IMAGES[] = {
    "KUBERNETES_", "HOSTNAME=", "container=", "container_uuid=", "TERM=",
    "LISTEN_FDS=", "LISTEN_PID=", "LISTEN_FDNAMES=", "NOTIFY_SOCKET=", NULL};

static bool is_the_images(const char *variable) {
  for (const char *const *start = NOT_THE_IMAGES; *start; start++) {
    if (strncmp(variable, *start, strlen(*start)) == 0) {
      return false;
    }
  }
  return true;
}

static void set_variables(const struct launch *launch) {
  char **kept = environ;
  for (char **variable = environ; *variable; variable++) {
    if (is_the_images(*variable)) {
      *kept++ = *variable;
    }
  }
  *kept = NULL;
  int failed = setenv("PATH", USUAL_PATH, false);
  failed |= setenv("SHELL", access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh", true);
  for (char **variable = launch->variables; *variable; variable++) {
    failed |= putenv(*variable);
  }
  if (failed) {
    wire_fail("cannot set the variables", "");
  }
}

/* Short of memory, the kernel should take the command and leave init to say so. */
static void die_first(void) {
  /* Only a dumpable process owns its files in /proc. Nothing of the bot's runs yet. */
  prctl(PR_SET_DUMPABLE, 1);
  int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (score >= 0) {
    dprintf(score, "1000");
    close(score);
  }
}

static void reset_signals(void) {
  sigset_t none;
  for (int number = 1; number < NSIG; number++) {
    signal(number, SIG_DFL);
  }
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

/* The error of execvp does not tell: a closed folder on PATH, or a missing interpreter, changes it. */
static bool exists(const char *program) {
  if (strchr(program, '/')) {
    return access(program, F_OK) == 0;
  }
  char file[PATH_MAX];
  for (const char *folder = getenv("PATH"); folder && *folder; folder += strspn(folder, ":")) {
    int length = strcspn(folder, ":");
    snprintf(file, sizeof file, "%.*s/%s", length, folder, program);
    if (access(file, F_OK) == 0) {
      return true;
    }
    folder += length;
  }
  return false;
}

static _Noreturn void execute(char **command) {
  execvp(command[0], command);
  int cause = errno;
  if (exists(command[0])) {
    dprintf(STDERR_FILENO, "countersign: %s cannot be run: %s.\n", command[0], strerror(cause));
    _exit(126);
  }
  dprintf(STDERR_FILENO,
          "countersign: there is no program %s in the sandbox. "
          "Add it to the image, or name another image in the team file.\n",
          command[0]);
  _exit(127);
}

/* Init waits meanwhile, so a failure can go straight onto the wire. */
static void prepare(const struct launch *launch, int out, int err) {
  int input = open(launch->input, O_RDONLY | O_CLOEXEC);
  if (input < 0) {
    wire_fail("cannot read", launch->input);
  }
  if (dup2(input, STDIN_FILENO) < 0 || dup2(out, STDOUT_FILENO) < 0 ||
      dup2(err, STDERR_FILENO) < 0 || setsid() < 0) {
    wire_fail("cannot give the command its streams", "");
  }
  if (chdir(WORKSPACE) < 0) {
    wire_fail("cannot enter", WORKSPACE);
  }
  for (char **folder = launch->writable; *folder; folder++) {
    if (access(*folder, W_OK) < 0) {
      wire_fail("cannot write to", *folder);
    }
  }
  umask(022);
  set_variables(launch);
  die_first();
  reset_signals();
  confine(launch);
}

struct command command_start(const struct launch *launch) {
  int out[2], err[2], ready[2];
  char word = 0;
  if (pipe2(out, O_CLOEXEC) < 0 || pipe2(err, O_CLOEXEC) < 0 || pipe2(ready, O_CLOEXEC) < 0) {
    wire_fail("cannot make pipes", "");
  }
  pid_t pid = fork();
  if (pid < 0) {
    wire_fail("cannot start a process", "");
  }
  if (pid == 0) {
    prepare(launch, out[1], err[1]);
    if (write(ready[1], &word, 1) != 1) {
      _exit(EXIT_FAILURE);
    }
    execute(launch->command);
  }
  close(out[1]);
  close(err[1]);
  close(ready[1]);
  if (read(ready[0], &word, 1) != 1) {
    _exit(EXIT_FAILURE);
  }
  close(ready[0]);
  fcntl(out[0], F_SETFL, O_NONBLOCK);
  fcntl(err[0], F_SETFL, O_NONBLOCK);
  return (struct command){pid, out[0], err[0]};
}
