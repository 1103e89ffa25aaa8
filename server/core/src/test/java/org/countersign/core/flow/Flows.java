package org.countersign.core.flow;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.core.CommitId;

/** The flows that the pack ships. */
final class Flows {
  static final Flow CHANGE = FlowFile.parse(text("change"));
  static final Flow REPORT = FlowFile.parse(text("report"));

  static final Flow APPROVAL_FIRST =
      FlowFile.parse(
          """
          name: approval-first
          start: work
          loops: {gate: 1, rework: 2}
          steps:
            work: {kind: agent, next: {done: review}}
            review: {kind: evaluator, next: {approve: approval, changes: {to: work, loop: rework}}}
            approval: {kind: person, next: {approve: gate, changes: work}}
            gate: {kind: checks, next: {green: merge, red: {to: work, loop: gate}}}
            merge: {kind: publish, next: {changes: work}}
          """);

  private Flows() {}

  static String text(String name) {
    try {
      return Files.readString(
          Path.of(System.getProperty("countersign.checkout"), "pack/flows", name + ".yaml"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static CommitId commit(int number) {
    return new CommitId("%08x".formatted(number * 0x9e3779b1).repeat(5));
  }
}
