package org.countersign.cli.scan;

import java.util.ArrayList;
import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Verdict;

/**
 * The answer of {@code scan}.
 *
 * @param omitted how many more findings there are than are listed
 * @param files how many were read
 * @param binary those of them that only some rules were applied to
 */
record ScanReport(
    Verdict verdict,
    List<Finding> findings,
    long omitted,
    long files,
    List<String> binary,
    List<Skipped> skipped) {
  record Skipped(String path, Reason reason) {}

  enum Reason implements Named {
    LINK("a link, which was not followed"),
    SPECIAL_FILE("a device, pipe or socket, which was not opened"),
    GIT_FOLDER("git's own folder, which was not entered");

    private final String text;

    Reason(String text) {
      this.text = text;
    }
  }

  /** All that the findings do not cover. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    skipped.forEach(each -> notes.add(each.path() + ": " + each.reason().text));
    binary.forEach(
        path -> notes.add(path + ": binary, so searched only for credentials and instructions"));
    if (omitted > 0) {
      notes.add(omitted + " more findings of the same rules, in the same files, are not listed");
    }
    return notes;
  }
}
