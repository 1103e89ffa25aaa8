package org.countersign.cli.task;

import java.util.ArrayList;
import java.util.List;
import org.countersign.cli.invocation.Output;
import org.countersign.core.task.ScanResult;

/** What the scanner found in a change, for a person at a terminal. */
public final class ScanReport {
  private ScanReport() {}

  public static void print(Output output, ScanResult scan) {
    List<String> found = new ArrayList<>(ScanResult.lines(scan.findings()));
    if (scan.omitted() > 0) {
      found.add("There are %d more.".formatted(scan.omitted()));
    }
    output.section("The scanner's verdict is " + scan.verdict(), found);
    output.section(
        "Exempted by " + String.join(", ", scan.exemptions()), ScanResult.lines(scan.exempted()));
  }
}
