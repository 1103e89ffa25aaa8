package org.countersign.cli.pack;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.UnaryOperator;
import org.countersign.cli.invocation.Output;
import org.countersign.core.render.Finding;
import org.countersign.core.render.Plan;
import org.countersign.core.render.Rendering;
import org.countersign.core.render.Surface;
import org.jspecify.annotations.Nullable;

/**
 * What a command did to a tree, or would do.
 *
 * @param backup null if nothing was written
 */
record Outcome(
    List<Changed> changes,
    List<Finding> findings,
    @Nullable String backup,
    @JsonInclude(JsonInclude.Include.NON_NULL) Rendering.@Nullable Stamp stamp,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Limits> surfaces) {
  record Changed(String path, String change) {}

  /** The bots in the gaps are either all written or all left out. */
  record Limits(
      Surface surface, List<String> cannot, List<Rendering.Gap> gaps, boolean gapsWritten) {}

  static Outcome of(Plan plan, @Nullable String backup) {
    List<Changed> changes =
        plan.changes().stream().map(change -> new Changed(change.path(), change.verb())).toList();
    return new Outcome(changes, plan.findings(), backup, null, List.of());
  }

  Outcome from(Rendering rendering) {
    List<Limits> limits =
        rendering.surfaces().stream()
            .map(part ->
                new Limits(
                    part.surface(), part.cannot(), part.gaps(), rendering.scope().restricted()))
            .toList();
    return new Outcome(changes, findings, backup, rendering.stamp(), limits);
  }

  void print(Output output, UnaryOperator<String> recovery) {
    output.table(
        List.of(backup == null ? "WOULD" : "DID", "FILE"),
        changes.stream().map(each -> List.of(each.change(), each.path())).toList(),
        "There is nothing to change.");
    section(output, Finding.Kind.EDITED, "Not as it was last rendered", _ -> "");
    section(
        output, Finding.Kind.PRESERVED, "Left as it is, and replaced with --shrink warn", _ -> "");
    section(output, Finding.Kind.SHRUNK, "Replaced although it shrinks", recovery);
    section(output, Finding.Kind.THEIRS, "Settings of your own", _ -> "");
    section(output, Finding.Kind.UNREAD, "May not be read", _ -> "");
    output.section("Written although these limits do not hold there", gaps(true));
    output.section(
        "Left out, since these limits would not hold there (see --restricted)", gaps(false));
    if (stamp != null) {
      output.line("");
      output.line("The end of AGENTS.md says what each surface does not enforce.");
    }
  }

  private List<String> gaps(boolean written) {
    return surfaces.stream()
        .filter(limits -> limits.gapsWritten() == written)
        .flatMap(limits -> limits.gaps().stream().map(gap -> gap.on(limits.surface())))
        .toList();
  }

  private void section(
      Output output, Finding.Kind kind, String heading, UnaryOperator<String> more) {
    output.section(
        heading,
        findings.stream()
            .filter(finding -> finding.kind() == kind)
            .map(finding ->
                "%s%s: %s.%s"
                    .formatted(
                        finding.path(),
                        finding.name().isEmpty() ? "" : ", " + finding.name(),
                        finding.detail(),
                        more.apply(finding.path())))
            .toList());
  }
}
