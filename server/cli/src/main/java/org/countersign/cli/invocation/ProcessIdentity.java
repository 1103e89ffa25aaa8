package org.countersign.cli.invocation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One process for all time, since the kernel hands a process id out again.
 *
 * @param started the boot and the clock tick at which it began; setting the clock moves neither
 */
public record ProcessIdentity(long pid, String started) {
  private static final int START_TIME_FIELD = 19;

  public static ProcessIdentity of(ProcessHandle process) {
    String stat = proc(process.pid() + "/stat");
    // The fields follow the program's name, which may itself hold spaces and brackets.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
    String tick = fields.length > START_TIME_FIELD ? fields[START_TIME_FIELD] : "ended";
    return new ProcessIdentity(
        process.pid(), proc("sys/kernel/random/boot_id").strip() + "/" + tick);
  }

  /** The process, while it runs. */
  public Optional<ProcessHandle> find() {
    return ProcessHandle.of(pid).filter(p -> of(p).equals(this) && isRunning(p));
  }

  /** Unlike {@link ProcessHandle#isAlive}, false for one that only waits to be collected. */
  public static boolean isRunning(ProcessHandle process) {
    String status = proc(process.pid() + "/status");
    boolean ended = status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n");
    return process.isAlive() && !ended;
  }

  private static String proc(String file) {
    try {
      return Files.readString(Path.of("/proc", file), ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }
}
