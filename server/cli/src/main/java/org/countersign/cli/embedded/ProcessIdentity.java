package org.countersign.cli.embedded;

import java.nio.file.Path;
import java.util.Optional;

/**
 * One process for all time, since the kernel hands a process id out again.
 *
 * @param started the boot and the clock tick at which it began; setting the clock moves neither
 */
record ProcessIdentity(long pid, String started) {
  private static final int START_TIME_FIELD = 19;

  static ProcessIdentity of(ProcessHandle process) {
    String stat = Processes.read(process, "stat");
    // The fields follow the program's name, which may itself hold spaces and brackets.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
    String tick = fields.length > START_TIME_FIELD ? fields[START_TIME_FIELD] : "ended";
    String boot = HomeFiles.textOrEmpty(Path.of("/proc/sys/kernel/random/boot_id")).strip();
    return new ProcessIdentity(process.pid(), boot + "/" + tick);
  }

  /** The process, while it runs. */
  Optional<ProcessHandle> find() {
    return ProcessHandle.of(pid).filter(p -> of(p).equals(this) && Processes.isRunning(p));
  }
}
