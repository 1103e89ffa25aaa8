package org.countersign.runner;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Samples a sandbox's processes and memory through its own /proc, where no cgroup counts them. */
final class Usage {
  private final Path root;
  private final List<String> memoryFolders;

  Usage(long firstProcess, List<String> memoryFolders) {
    this.root = Path.of("/proc/" + firstProcess + "/root");
    this.memoryFolders = memoryFolders;
  }

  long threads() {
    return processes().stream()
        .mapToLong(p -> Proc.number(Proc.text(p.resolve("status")), "Threads:").orElse(0))
        .sum();
  }

  boolean memoryExceeds(long limit) {
    long files = 0;
    for (String name : memoryFolders) {
      File folder = new File(root + name);
      // In this order, a sandbox that ends between the two calls does not look full.
      long free = folder.getFreeSpace();
      files += Math.max(0, folder.getTotalSpace() - free);
    }
    List<Path> processes = processes();
    // Forked processes share pages. The exact share is slow to read, so it is asked for last.
    return files + processes.stream().mapToLong(Usage::resident).sum() > limit
        && files + processes.stream().mapToLong(Usage::share).sum() > limit;
  }

  private static long resident(Path process) {
    return bytes(Proc.text(process.resolve("status")), "RssAnon:", "RssShmem:", "VmSwap:");
  }

  private static long share(Path process) {
    String rollup = Proc.text(process.resolve("smaps_rollup"));
    return rollup.contains("Pss_Anon:")
        ? bytes(rollup, "Pss_Anon:", "Pss_Shmem:", "SwapPss:")
        : resident(process);
  }

  private static long bytes(String text, String... fields) {
    long kibibytes = 0;
    for (String field : fields) {
      kibibytes += Proc.number(text, field).orElse(0);
    }
    return kibibytes * 1024;
  }

  private List<Path> processes() {
    List<Path> processes = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(root.resolve("proc"), "[0-9]*")) {
      found.forEach(processes::add);
    } catch (IOException | DirectoryIteratorException e) {
      // The sandbox has just ended.
    }
    return processes;
  }
}
