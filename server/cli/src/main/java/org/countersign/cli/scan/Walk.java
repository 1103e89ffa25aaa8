package org.countersign.cli.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.cli.scan.ScanReport.Reason;
import org.countersign.cli.scan.ScanReport.Skipped;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Scan;
import org.countersign.core.scan.Scanner;
import org.countersign.core.scan.Verdict;

/** Scans files and folders in the order of their names, and keeps account of what it leaves out. */
final class Walk {
  private final Scanner scanner = new Scanner();
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> binary = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();
  private long omitted;
  private long files;

  void stream(String name, InputStream in) throws IOException {
    Scan scan = scanner.scan(name, in);
    findings.addAll(scan.findings());
    omitted += scan.omitted();
    files++;
    if (scan.binary()) {
      binary.add(name);
    }
  }

  void folder(Path name, Path folder) throws IOException {
    List<Path> entries;
    try (Stream<Path> listed = Files.list(folder)) {
      entries = listed.sorted().toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e);
    }
    for (Path entry : entries) {
      Path below = name.resolve(entry.getFileName());
      try {
        entry(below, entry);
      } catch (IOException e) {
        findings.add(scanner.unreadable(below.toString()));
      }
    }
  }

  private void entry(Path name, Path entry) throws IOException {
    BasicFileAttributes is = Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
    String shown = name.toString();
    if (is.isRegularFile()) {
      try (InputStream in = Files.newInputStream(entry, NOFOLLOW_LINKS)) {
        stream(shown, in);
      }
    } else if (is.isSymbolicLink()) {
      // Its target's name is what git would store.
      findings.addAll(
          scanner.scan(shown, Files.readSymbolicLink(entry).toString().getBytes(UTF_8)).findings());
      skipped.add(new Skipped(shown, Reason.LINK));
    } else if (!is.isDirectory()) {
      skipped.add(new Skipped(shown, Reason.SPECIAL_FILE));
    } else if (entry.endsWith(".git")) {
      skipped.add(new Skipped(shown, Reason.GIT_FOLDER));
    } else {
      folder(name, entry);
    }
  }

  ScanReport report() {
    return new ScanReport(Verdict.of(findings), findings, omitted, files, binary, skipped);
  }
}
