package org.countersign.core.evidence;

import static org.countersign.core.evidence.Acts.last;
import static org.countersign.core.evidence.Acts.ofKind;
import static org.countersign.core.evidence.Acts.text;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.task.Delivery;

/** A task's chain up to {@code merged}, and the {@code merge-authorised} that this carried out. */
record Merge(List<Entry> chain, Entry authorised) {
  static Merge in(List<Entry> taskChain) {
    Entry merged =
        taskChain.stream()
            .filter(ofKind("merged"))
            .findFirst()
            .orElseThrow(() -> new Unverifiable("The task's chain records no merge."));
    List<Entry> chain = taskChain.subList(0, taskChain.indexOf(merged) + 1);
    String member = merged.data().has("pull_request") ? "authorised" : "commit";
    Entry authorised =
        last(chain, ofKind("merge-authorised", text(merged, member)))
            .orElseThrow(() -> new Unverifiable("The merged commit was never authorised."));
    if (!Stream.of("branch", "mode").allMatch(m -> text(merged, m).equals(text(authorised, m)))) {
      throw new Unverifiable("The commit was not delivered where and how it was authorised.");
    }
    return new Merge(chain, authorised);
  }

  Entry merged() {
    return chain.getLast();
  }

  /** The one that was authorised. A forge makes its own in its place. */
  CommitId commit() {
    return commitAt("commit");
  }

  /** The one that reached the branch. */
  CommitId landed() {
    return byForge() ? new CommitId(text(merged(), "commit")) : commit();
  }

  boolean byForge() {
    return merged().data().has("pull_request");
  }

  void requireSameFiles() {
    if (byForge() && !merged().data().path("same_files").booleanValue(false)) {
      throw new Unverifiable(
          "The forge merged it as %s, whose files are not those that passed the gate."
              .formatted(landed().shortId()));
    }
  }

  String repository() {
    return text(chain.getFirst(), "repository");
  }

  /** The authority chain as it stood when the merge was authorised. */
  List<Entry> pinned(List<Entry> authority) {
    String tip = text(authorised, "authority_tip");
    for (int i = 0; i < authority.size() && authority.get(i).index() < authorised.index(); i++) {
      if (authority.get(i).leafHash().hex().equals(tip)) {
        return authority.subList(0, i + 1);
      }
    }
    throw new Unverifiable("The authority chain does not reach the entry that the merge names.");
  }

  /** What was on record when the merge was authorised. */
  List<Entry> before() {
    if (!authorised.previous().orElse("").equals(text(authorised, "task_tip"))) {
      throw new Unverifiable("The merge was authorised on another state of the task's chain.");
    }
    return chain.subList(0, chain.indexOf(authorised));
  }

  MergeRules.Weighed weigh() {
    return MergeRules.weigh(before(), commitAt("head"), commit(), commitAt("base"), mode());
  }

  Delivery.Mode mode() {
    return Named.parse(Delivery.Mode.class, text(authorised, "mode"))
        .orElseThrow(
            () -> new Unverifiable("The merge has a mode that this release does not know."));
  }

  CommitId commitAt(String member) {
    try {
      return new CommitId(text(authorised, member));
    } catch (IllegalArgumentException e) {
      throw new Unverifiable("Entry " + authorised.index() + " names no " + member + ".", e);
    }
  }
}
