package org.countersign.acceptance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.acceptance.cluster.ClusterBench;
import org.countersign.acceptance.faults.FaultRun;
import org.countersign.acceptance.faults.Soak;
import org.countersign.core.Json;

/** {@code ./countersign bench}: measures the embedded default through its launcher. */
public final class Bench {
  private static final int STARTS = 3;
  private static final int TASKS_A_START = 7;

  /** {@code baseline} is the target that the figure may not pass. */
  public record Row(
      String name, double ours, double baseline, String unit, double ratio, boolean met) {
    public static Row of(String name, double ours, double target, String unit) {
      return new Row(name, rounded(ours), target, unit, rounded(ours / target), ours <= target);
    }

    private static double rounded(double value) {
      return Math.round(value * 100) / 100.0;
    }
  }

  private interface Part {
    List<Row> measure() throws Exception;
  }

  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("server", Bench::measure);
    parts.put("export", ExportBench::measure);
    parts.put("scan", ScanBench::measure);
    parts.put("act", ActBench::measure);
    parts.put("tunnel", TunnelBench::measure);
    parts.put("model", ModelBench::measure);
    parts.put("scale", ScaleBench::measure);
    parts.put("memory", MemoryBench::measure);
    parts.put("post", PostBench::measure);
    List<String> named = Stream.of(arguments).filter(word -> !word.equals("--json")).toList();
    List<String> chosen = named.isEmpty() ? List.copyOf(parts.keySet()) : named;
    // These need root, so they run only when they are named.
    parts.put("cluster", ClusterBench::measure);
    parts.put("faults", FaultRun::measure);
    parts.put("soak", Soak::measure);
    if (!parts.keySet().containsAll(named)) {
      System.err.println("Usage: countersign bench [--json] [PART...], of " + parts.keySet());
      System.exit(2);
    }
    List<Row> rows = new ArrayList<>();
    for (Map.Entry<String, Part> part : parts.entrySet()) {
      if (chosen.contains(part.getKey())) {
        rows.addAll(part.getValue().measure());
      }
    }
    if (List.of(arguments).contains("--json")) {
      System.out.println(Json.write(rows));
    } else {
      for (Row row : rows) {
        System.out.printf(
            Locale.ROOT,
            "%-54s %8.2f %-3s  target %7.1f  %s%n",
            row.name(),
            row.ours(),
            row.unit(),
            row.baseline(),
            row.met() ? "met" : "MISSED");
      }
    }
    System.exit(rows.stream().allMatch(Row::met) ? 0 : 1);
  }

  private static List<Row> measure() throws IOException {
    List<Double> starts = new ArrayList<>();
    List<Double> firstTasks = new ArrayList<>();
    List<Double> laterTasks = new ArrayList<>();
    double resident = 0;
    List<Row> halts;
    try (Installation installation = new Installation()) {
      System.err.println("A first start, which is not measured");
      installation.up();
      SampleTeam team = new SampleTeam(installation).apply();
      String brief =
          SampleTeam.write(team.folder().resolve("brief.md"), SampleTeam.BRIEF).toString();
      Runnable task =
          () ->
              installation
                  .launcher("task", "submit", brief, "--team", team.name, "--wait")
                  .exits(0);
      for (int start = 1; start <= STARTS; start++) {
        System.err.printf("Warm start %d of %d, and %d tasks%n", start, STARTS, TASKS_A_START);
        installation.launcher("down").exits(0);
        starts.add(seconds(installation::up));
        for (int i = 0; i < TASKS_A_START; i++) {
          (i == 0 ? firstTasks : laterTasks).add(seconds(task));
        }
        resident = Math.max(resident, peakResidentMebibytes(installation.pid()));
      }
      halts = HaltBench.measure(installation);
    }
    Collections.sort(laterTasks);
    List<Row> rows =
        List.of(
            Row.of("warm up until it serves, slowest", Collections.max(starts), 30, "s"),
            Row.of("server resident, peak", resident, 1024, "MiB"),
            Row.of("submit to ready, median", laterTasks.get(laterTasks.size() / 2), 3, "s"),
            Row.of(
                "submit to ready, first task after a start, slowest",
                Collections.max(firstTasks),
                3,
                "s"));
    return Stream.concat(rows.stream(), halts.stream()).toList();
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static double peakResidentMebibytes(long pid) throws IOException {
    return mebibytes(pid, "VmHWM:");
  }

  static double residentMebibytes(long pid) throws IOException {
    return mebibytes(pid, "VmRSS:");
  }

  private static double mebibytes(long pid, String field) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
        .filter(line -> line.startsWith(field))
        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
        .findFirst()
        .orElseThrow();
  }
}
