package org.countersign.app.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.countersign.app.authority.Ids;
import org.countersign.app.git.Additions;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Rule;
import org.countersign.core.scan.Scan;
import org.countersign.core.scan.Scanner;
import org.countersign.core.scan.Verdict;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.ScreenedText;

/** Scans a change's additions, and adds their findings up in bounded memory. */
public final class Tally implements Additions.Reader {
  /** Of each kind: high, lesser and exempted. The next gate lists the next high ones. */
  static final int MOST_LISTED = 100;

  /** Beyond so many high findings, a file is exempted as a whole, and only as it is. */
  static final int MOST_IN_A_FILE = 25;

  /** Paths are full of what looks random or like a home folder. */
  private static final Set<Rule> HIDDEN = Set.of(Rule.BIDI_CONTROL, Rule.INVISIBLE_CHARACTER);

  private final Scanner scanner;
  private final Map<String, String> exempt;
  private final List<Finding> high = new ArrayList<>();
  private final List<Finding> lesser = new ArrayList<>();
  private final List<Finding> exempted = new ArrayList<>();
  private final Set<String> exemptions = new TreeSet<>();
  private long omitted;

  /** {@code exempt} has the id of the exemption for each fingerprint. */
  public Tally(Scanner scanner, Map<String, String> exempt) {
    this.scanner = scanner;
    this.exempt = exempt;
  }

  @Override
  public void name(String path, String part) {
    scanner.scan(path + "/", part.getBytes(UTF_8)).findings().stream()
        .filter(finding -> finding.halts() || HIDDEN.contains(finding.rule()))
        .forEach(finding -> count(finding, path, 0));
  }

  @Override
  public void content(String path, String id, InputStream content, Scanner.Added lines)
      throws IOException {
    Scan scan = scanner.scan(path, content, lines);
    List<Finding> listed = listed(scanner, scan, id);
    boolean open = false;
    for (Finding finding : listed) {
      open |= count(finding, path, finding.line());
    }
    omitted += open ? scan.omitted() + scan.findings().size() - listed.size() : 0;
  }

  /** What a scan has left out may be high too, and must not hide behind exempted findings. */
  static List<Finding> listed(Scanner scanner, Scan scan, String contentId) {
    if (scan.omitted() == 0
        && scan.findings().stream().filter(Finding::halts).count() <= MOST_IN_A_FILE) {
      return scan.findings();
    }
    List<Finding> listed = new ArrayList<>();
    Set<Rule> seen = new HashSet<>();
    for (Finding finding : scan.findings()) {
      if (!finding.halts()) {
        listed.add(finding);
      } else if (seen.add(finding.rule())) {
        listed.add(scanner.forWholeFile(finding, contentId));
      }
    }
    return listed;
  }

  /** Returns whether no exemption covers it. */
  private boolean count(Finding finding, String path, long line) {
    String exemption = exempt.get(finding.fingerprint());
    List<Finding> list = exemption != null ? exempted : finding.halts() ? high : lesser;
    if (exemption != null) {
      exemptions.add(exemption);
    }
    if (list.size() < MOST_LISTED) {
      list.add(
          new Finding(
              ScreenedText.path(path),
              line,
              finding.rule(),
              finding.severity(),
              finding.fingerprint()));
    } else if (exemption == null) {
      omitted++;
    }
    return exemption == null;
  }

  public ScanResult result() {
    List<Finding> findings = Stream.concat(high.stream(), lesser.stream()).toList();
    return new ScanResult(
        Verdict.of(findings),
        findings,
        omitted,
        List.copyOf(exempted),
        List.copyOf(exemptions),
        high.isEmpty() ? null : Ids.fresh("H"));
  }
}
