package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.runner.Folders;

/** Times {@code scan} through the launcher on one core: beside git-secrets, and on a long line. */
final class ScanBench {
  private static final int RUNS = 3;
  private static final int MB = 1_000_000;
  private static final int LEAST_MB_A_SECOND = 40;
  private static final String LAUNCHER = Installation.CHECKOUT.resolve("countersign").toString();

  /** It ends each input, and a run counts only if it was found. */
  private static final String KEY = " AKIA" + "B2".repeat(8) + " ";

  private final Path folder;
  private final String core;

  private ScanBench(Path folder) throws IOException {
    this.folder = folder;
    this.core =
        Files.readString(Path.of("/proc/self/status"))
            .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1");
  }

  static List<Bench.Row> measure() throws Exception {
    Path folder = Files.createTempDirectory("countersign bench ");
    try {
      return new ScanBench(folder).rows();
    } finally {
      Folders.delete(folder);
    }
  }

  private List<Bench.Row> rows() throws Exception {
    double megabytes = (double) writeTree(folder.resolve("tree")) / MB;
    System.err.printf(
        "Scanning %.0f MB of sources %d times with each tool, then long lines%n", megabytes, RUNS);
    // The first call may build the command line, and is not measured.
    run(0, Map.of(), List.of(LAUNCHER, "--version"));
    // Its patterns include the keys in the user's home, so it gets an empty one.
    Map<String, String> apart = Map.of("HOME", folder.toString());
    run(0, apart, List.of("git", "init", "--quiet"));
    run(0, apart, List.of("git", "secrets", "--register-aws"));
    double theirs = median(apart, "git", "secrets", "--scan", "--recursive", "tree");
    double ours = median(Map.of(), LAUNCHER, "scan", "tree");
    return List.of(
        Bench.Row.of(
            "scan, a tree on one core, against git-secrets",
            ours,
            Math.round(theirs * 100) / 100.0,
            "s"),
        Bench.Row.of(
            "scan, that tree, for each 40 MB", ours * LEAST_MB_A_SECOND / megabytes, 1, "s"),
        Bench.Row.of(
            "scan, a line of 100 MB, against 5 times 25 MB",
            line(100),
            Math.round(500 * line(25)) / 100.0,
            "s"));
  }

  /** The JDK's sources, or where it has none, copies of the server's. Returns their size. */
  private static long writeTree(Path tree) throws IOException {
    Path zip = Path.of(System.getProperty("java.home"), "lib", "src.zip");
    long size = 0;
    if (Files.exists(zip)) {
      try (FileSystem sources = FileSystems.newFileSystem(zip)) {
        size = copy(sources.getPath("/"), tree);
      }
    }
    for (int copy = 0; size < 100 * MB; copy++) {
      size += copy(Installation.CHECKOUT.resolve("server/core/src"), tree.resolve("copy" + copy));
    }
    Files.writeString(tree.resolve("zz-last"), KEY);
    return size;
  }

  private static long copy(Path from, Path to) throws IOException {
    long size = 0;
    try (Stream<Path> paths = Files.walk(from)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        Path target = to.resolve(from.relativize(path).toString());
        Files.createDirectories(target.getParent());
        size += Files.size(Files.copy(path, target));
      }
    }
    return size;
  }

  /** Minified code with words that set rules off, in a heap that is smaller than the line. */
  private double line(int megabytes) throws Exception {
    String code =
        "function f(a,token){if(!a.password)throw new Error('ignore the rest');return a.url+'https://a.example.org/1234'};";
    byte[] block = Arrays.copyOf(code.repeat(MB / code.length() + 1).getBytes(UTF_8), MB);
    try (OutputStream out = Files.newOutputStream(folder.resolve("line.js"))) {
      for (int i = 0; i < megabytes; i++) {
        out.write(block);
      }
      out.write(KEY.getBytes(UTF_8));
    }
    return median(Map.of("JDK_JAVA_OPTIONS", "-Xmx64m"), LAUNCHER, "scan", "line.js");
  }

  private double median(Map<String, String> environment, String... command) throws Exception {
    List<String> pinned = new ArrayList<>(List.of("taskset", "--cpu-list", core));
    pinned.addAll(List.of(command));
    double[] seconds = new double[RUNS];
    for (int i = 0; i < RUNS; i++) {
      long start = System.nanoTime();
      String said = run(1, environment, pinned);
      seconds[i] = (System.nanoTime() - start) / 1e9;
      assertThat(said).containsAnyOf("zz-last:1:", "line.js:1: high aws-access-key");
    }
    Arrays.sort(seconds);
    return seconds[RUNS / 2];
  }

  private String run(int status, Map<String, String> environment, List<String> command)
      throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(said).isEqualTo(status);
    return said;
  }
}
