package org.countersign.core.evidence;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.Waived;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.task.Delivery;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a task's signed entries say of it, in the terms in which the authority decides. */
public record TaskChain(List<? extends org.countersign.core.ledger.Act> entries) {
  public Subject subject() {
    var first = entries.getFirst();
    List<String> bots =
        entries.stream()
            .map(entry -> Acts.text(entry, "bot"))
            .filter(bot -> !bot.isEmpty())
            .distinct()
            .toList();
    return new Subject(Acts.text(first, "task"), Acts.text(first, "repository"), bots);
  }

  /** Whether it works in another team's repository, under a grant. */
  public boolean crossesTeams() {
    return !Acts.text(entries.getFirst(), "grant").isEmpty();
  }

  /** A merge into another team's repository needs one, and so does one that deletes in bulk. */
  public boolean needsClearance(CommitId head) {
    return crossesTeams()
        || entries.stream()
            .filter(Acts.ofKind("gate", head.hex()))
            .anyMatch(gate -> gate.data().path("bulk").booleanValue(false));
  }

  /** The approval that would come next in the chain. */
  public Act.Approve approval(CommitId head, @Nullable String signature) {
    return approval(head, signature, false);
  }

  private Act.Approve approval(CommitId head, @Nullable String signature, boolean mergeRelaxes) {
    List<JsonNode> roots =
        entries.stream()
            .filter(Acts.ofKind("gate", head.hex()))
            .flatMap(gate -> trustRoots(gate).stream())
            .toList();
    int number = 1 + (int) entries.stream().filter(Acts.ofKind("approved")).count();
    boolean relaxing =
        mergeRelaxes || !roots.isEmpty() || SecurityRules.halt(entries, head).isPresent();
    return new Act.Approve(subject(), head, requesters(roots), relaxing, number, signature);
  }

  /**
   * The submitter, and whoever instructed the worker before it came to change these trust roots. To
   * send back a change that is there already is to review it.
   */
  private List<String> requesters(List<JsonNode> roots) {
    Set<String> instructors = new LinkedHashSet<>(List.of(entries.getFirst().actor()));
    List<String> requesters = List.copyOf(instructors);
    boolean changed = roots.isEmpty();
    for (var entry : entries) {
      if (Acts.ofKind("answered").or(Acts.ofKind("changes-requested")).test(entry)) {
        instructors.add(entry.actor());
      } else if (Acts.ofKind("gate").test(entry)) {
        requesters = changed ? requesters : List.copyOf(instructors);
        changed = trustRoots(entry).containsAll(roots);
      }
    }
    return requesters;
  }

  private static List<JsonNode> trustRoots(org.countersign.core.ledger.Act gate) {
    return gate.data().path("trust_roots_changed").valueStream().toList();
  }

  /** The merge of {@code head} as {@code commit} on top of {@code onto}. */
  public Act.Merge merge(CommitId head, CommitId commit, CommitId onto, Delivery.Mode mode) {
    MergeRules.Weighed weighed = MergeRules.weigh(entries, head, commit, onto, mode);
    var approved = weighed.grounds().stream().filter(Acts.ofKind("approved")).findFirst();
    // On a base that has moved, a link or a rename may turn any file into a trust root.
    boolean relaxes = weighed.grounds().stream().anyMatch(ground -> !trustRoots(ground).isEmpty());
    Act.Approve approval =
        approved
            .map(entry ->
                new TaskChain(entries.subList(0, entries.lastIndexOf(entry)))
                    .approval(head, entry.data().path("signature").stringValue(null), relaxes))
            .orElseGet(() -> approval(head, null));
    return new Act.Merge(
        subject(),
        weighed.problems(),
        approved.map(entry -> entry.actor()).orElse(Authority.SERVER),
        approval,
        weighed.grounds().stream().flatMap(TaskChain::waivers).distinct().toList(),
        weighed.grounds().stream().flatMap(TaskChain::exemptions).distinct().toList(),
        needsClearance(head),
        DangersFound.marks(entries));
  }

  private static Stream<String> exemptions(org.countersign.core.ledger.Act ground) {
    return ground.data().path("scan").path("exemptions").valueStream().map(id -> id.asString(""));
  }

  static Stream<Waived> waivers(org.countersign.core.ledger.Act ground) {
    if (ground.kind().equals("review-waived")) {
      return Stream.of(new Waived(Check.REVIEW, Acts.text(ground, "waiver")));
    }
    return ground
        .data()
        .path("waivers")
        .valueStream()
        .map(each ->
            new Waived(
                Named.parse(Check.class, each.path("check").asString(""))
                    .orElseThrow(() ->
                        new Unverifiable(
                            "Entry %d waives a check that this release does not know."
                                .formatted(ground.index()))),
                each.path("waiver").asString("")));
  }
}
