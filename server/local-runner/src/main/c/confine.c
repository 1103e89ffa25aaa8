#define _GNU_SOURCE
#include "confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "wire.h"

/* Landlock's numbers are the same on every processor, and older headers lack them. */
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446, ASK_VERSION = 1, PATH_BENEATH = 1 };
enum { WRITE_FILE = 1 << 1, REMOVE_AND_MAKE = 0x1FF0, REFER = 1 << 13, TRUNCATE = 1 << 14 };

struct path_beneath {
  uint64_t access;
  int32_t fd;
} __attribute__((packed));

static const char *const HARMLESS_DEVICES[] = {
    "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom",
    "/dev/tty",  "/dev/ptmx", "/dev/pts",  NULL};

static void allow(int ruleset, const char *path, uint64_t access, bool required) {
  struct path_beneath rule = {access, open(path, O_PATH | O_CLOEXEC)};
  if (rule.fd < 0 && !required) {
    return;
  }
  if (rule.fd < 0 || syscall(ADD_RULE, ruleset, PATH_BENEATH, &rule, 0) < 0) {
    wire_fail("cannot allow writing to", path);
  }
  close(rule.fd);
}

static void confine_writes(const struct launch *launch) {
  long version = syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
  /* The first version forbids moving a file to another folder, which builds cannot do without. */
  if (version < 2) {
    return;
  }
  uint64_t writes = WRITE_FILE | REMOVE_AND_MAKE | REFER | (version >= 3 ? TRUNCATE : 0);
  int ruleset = syscall(CREATE_RULESET, &writes, sizeof writes, 0);
  if (ruleset < 0) {
    wire_fail("cannot use Landlock", "");
  }
  for (char **folder = launch->writable; *folder; folder++) {
    allow(ruleset, *folder, writes, true);
  }
  for (char **folder = launch->temporary; *folder; folder++) {
    allow(ruleset, *folder, writes, false);
  }
  for (const char *const *device = HARMLESS_DEVICES; *device; device++) {
    allow(ruleset, *device, writes & (WRITE_FILE | TRUNCATE), false);
  }
  if (syscall(RESTRICT_SELF, ruleset, 0) < 0) {
    wire_fail("cannot use Landlock", "");
  }
  close(ruleset);
}

void confine(const struct launch *launch) {
  struct sock_fprog filter = {launch->filter_bytes / sizeof(struct sock_filter), launch->filter};
  if (setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) < 0 ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0) {
    wire_fail("cannot give up privileges", "");
  }
  confine_writes(launch);
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) < 0) {
    wire_fail("cannot filter system calls", "");
  }
}
