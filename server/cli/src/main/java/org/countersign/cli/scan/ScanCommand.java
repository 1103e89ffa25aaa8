package org.countersign.cli.scan;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Sarif;
import org.countersign.core.scan.Verdict;
import org.countersign.core.text.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code scan}. */
@Command(
    name = "scan",
    description = "Find secrets, personal data and injected instructions, with no server.")
public final class ScanCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file, a folder, or - for standard input.")
  private List<String> paths = new ArrayList<>();

  @Option(names = "--sarif", description = "Print the findings as SARIF 2.1.0.")
  private boolean sarif;

  ScanCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Walk walk = new Walk();
    for (String path : new LinkedHashSet<>(paths)) {
      try {
        scan(walk, path);
      } catch (IOException e) {
        throw UserFiles.unreadable(path, e);
      }
    }
    ScanReport report = walk.report();
    Output output = invocation.output();
    if (sarif) {
      output.document(Sarif.of(report.findings(), report.notes()));
    } else {
      output.result(report, () -> print(report, output));
    }
    return report.verdict() == Verdict.HALT ? 1 : 0;
  }

  /** What the user names is read whatever it is, also through a link. */
  private void scan(Walk walk, String path) throws IOException {
    if (path.isEmpty()) {
      throw Refusal.badInput("usage", "A path is empty.", "Write . for the current folder.");
    }
    Path place = invocation.resolve(path);
    Path name = Path.of(path).normalize();
    if (!path.equals("-") && Files.isDirectory(place)) {
      walk.folder(name, place);
    } else {
      try (InputStream in = new UserFiles(invocation).open(path)) {
        walk.stream(name.toString(), in);
      }
    }
  }

  private static void print(ScanReport report, Output output) {
    for (Finding finding : report.findings()) {
      output.line(
          finding.path()
              + ":"
              + finding.line()
              + ": "
              + finding.severity().word()
              + " "
              + finding.rule().word()
              + ": "
              + finding.rule().description());
    }
    output.section("Not covered", report.notes().stream().map(Printable::line).toList());
    output.line(
        "%s: %s in %s."
            .formatted(
                report.verdict().name().replace('_', ' '),
                counted(report.findings().size() + report.omitted(), "finding"),
                counted(report.files(), "file")));
  }

  private static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
