package org.countersign.acceptance.faults;

import java.io.File;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.Pattern;
import org.countersign.acceptance.Ran;

/** What a replica holds at one moment, as seen from outside it. */
record Vitals(
    double heapMebibytes,
    double threads,
    double handles,
    double cacheFiles,
    double cacheMebibytes) {
  private static final Pattern USED = Pattern.compile("used (\\d+)K");

  /** The heap is read after a full collection. */
  static Vitals of(Replica replica) {
    long pid = replica.server().orElseThrow().pid();
    jcmd(replica, pid, "GC.run");
    double heap =
        USED.matcher(jcmd(replica, pid, "GC.heap_info"))
            .results()
            .limit(2)
            .mapToLong(used -> Long.parseLong(used.group(1)))
            .sum();
    // A run's files come and go meanwhile, which find only remarks on.
    LongSummaryStatistics cache =
        Ran.program(
                replica.home.root(),
                Map.of(),
                List.of(
                    "find",
                    ".",
                    "(",
                    "-path",
                    "./cache/server",
                    "-o",
                    "-path",
                    "./logs",
                    "-o",
                    "-path",
                    "./runs",
                    ")",
                    "-prune",
                    "-o",
                    "-type",
                    "f",
                    "-printf",
                    "%s\\n"))
            .out()
            .lines()
            .mapToLong(Long::parseLong)
            .summaryStatistics();
    return new Vitals(
        heap / 1024,
        entries(pid, "task"),
        entries(pid, "fd"),
        (double) cache.getCount(),
        cache.getSum() / 1048576.0);
  }

  private static int entries(long pid, String folder) {
    return new File("/proc/%d/%s".formatted(pid, folder)).list().length;
  }

  private static String jcmd(Replica replica, long pid, String command) {
    return Ran.program(
            replica.home.root(),
            Map.of(),
            List.of(
                System.getProperty("java.home") + "/bin/jcmd",
                "-J-XX:TieredStopAtLevel=1",
                "" + pid,
                command))
        .exits(0)
        .out();
  }
}
