package org.countersign.core.flow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskState;

/** What the scanner's HALT does to a task, and the two ways on from it. */
record Alarms(Course course) {
  /** The task is blocked beneath its halt, so that a mere retraction lets nothing through. */
  void raise(Draft task, GateResult result, ScanResult scan) {
    // At the merge, the result is not the head's.
    task.gate =
        course.kindOf(task) == Kind.PUBLISH && task.gate != null
            ? task.gate.withScan(scan)
            : result;
    task.unmet = null;
    task.findings =
        Stream.of(
                result.findings(),
                ScanResult.lines(scan.high()),
                List.of("Take these out of the change. A place without a line is the file's name."))
            .flatMap(List::stream)
            .toList();
    course.stop(task, TaskState.BLOCKED, Course.gist(result.findings()));
  }

  void settle(Draft task, Event.Settled event) {
    GateResult gate = task.gate;
    if (gate == null || task.state != TaskState.BLOCKED) {
      throw new IllegalStateException("The task does not wait for " + event);
    }
    task.append(
        event.falseAlarm() ? "false-alarm" : "sent-back",
        Map.of("commit", task.requireHead().hex()),
        Map.of());
    if (event.falseAlarm()) {
      task.findings = List.of();
    } else {
      course.sendBack(task);
      task.freshRounds();
    }
    task.gate = course.kindOf(task) == Kind.PUBLISH ? gate.withScan(null) : null;
    task.misses = 0;
    course.enter(task);
  }

  /** For the gate's entry. The places are among its texts, which can be erased. */
  static void describe(ScanResult scan, Map<String, Object> entry, Map<String, String> texts) {
    Map<String, Object> data = new HashMap<>();
    data.put("verdict", scan.verdict().name());
    data.put("findings", scan.findings().size() + scan.omitted());
    data.put("rules", ScanResult.rules(scan.findings()));
    data.put("exemptions", scan.exemptions());
    Optional.ofNullable(scan.halt()).ifPresent(halt -> data.put("halt", halt));
    entry.put("scan", data);
    if (!scan.findings().isEmpty()) {
      texts.put("scan_findings", String.join("\n", ScanResult.lines(scan.findings())));
    }
  }
}
