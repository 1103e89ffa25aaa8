package org.countersign.core.pack;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.task.FlowView;
import org.countersign.core.team.Effort;
import org.countersign.core.team.Role;
import org.countersign.core.team.Tier;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** The classes that a team's briefs can name, and the flows that those lead to. */
public record RepertoireView(List<ClassEntry> classes, List<FlowEntry> flows) {
  /**
   * One class.
   *
   * @param own whether the team has defined it
   * @param writes whether its work ends in a commit
   * @param security whether it may change sensitive paths
   * @param scout whether a scout goes first, unless the brief's Paths say where to look
   */
  public record ClassEntry(
      String name,
      boolean own,
      String description,
      String flow,
      Role role,
      Tier tier,
      @Nullable Effort effort,
      int reviews,
      boolean writes,
      boolean security,
      boolean scout) {}

  /** One flow, as its file and as steps. */
  public record FlowEntry(
      String name, boolean own, String description, String text, FlowView shape) {
    /** Those that a brief can turn on or off, branches of parallel steps included. */
    public List<FlowView.Node> optionalSteps() {
      return shape.steps().stream()
          .flatMap(step -> Stream.concat(Stream.of(step), step.branches().stream()))
          .filter(FlowView.Node::optional)
          .toList();
    }
  }

  public FlowEntry flow(String name) {
    return flows.stream()
        .filter(flow -> flow.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "unknown-flow",
                "There is no flow %s.".formatted(Printable.quoted(name)),
                Spelling.advice(name, flows.stream().map(FlowEntry::name).toList())));
  }
}
