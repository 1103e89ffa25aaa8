package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.core.evidence.NotedHistory.EVIDENCE_REF;
import static org.countersign.core.evidence.NotedHistory.WOUF_REF;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.countersign.core.CommitId;
import org.countersign.core.evidence.Coverage.Judged;
import org.countersign.core.evidence.Coverage.Status;
import org.countersign.core.evidence.NotedHistory.Commit;
import org.countersign.core.signature.AllowedSigners;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Judges commits by their notes. Whoever can push can write a note, so one counts only for the
 * commits that its signed part names: never for their ancestors, or for where it hangs.
 */
public final class RangeVerifier {
  private record Cover(CommitId by, String what) {}

  private final NotedHistory history;
  private final Function<byte[], Verification> verifier;
  private final @Nullable AllowedSigners woufSigners;
  private final Map<CommitId, Cover> covered = new HashMap<>();
  private final Map<CommitId, String> faults = new HashMap<>();
  private final Set<String> nextSteps = new LinkedHashSet<>();

  private RangeVerifier(
      NotedHistory history,
      Function<byte[], Verification> verifier,
      @Nullable AllowedSigners woufSigners) {
    this.history = history;
    this.verifier = verifier;
    this.woufSigners = woufSigners;
  }

  /** With {@code everyCommit}, a commit that names no bot needs evidence too. */
  public static Coverage verify(
      List<Commit> range,
      NotedHistory history,
      Function<byte[], Verification> verifier,
      @Nullable AllowedSigners woufSigners,
      boolean everyCommit) {
    return new RangeVerifier(history, verifier, woufSigners).judge(range, everyCommit);
  }

  private Coverage judge(List<Commit> range, boolean everyCommit) {
    for (Commit commit : range) {
      attempt(commit, () -> readEvidence(commit));
      attempt(commit, () -> readReceipt(commit));
    }
    List<Judged> commits = range.stream().map(this::judged).toList();
    List<String> problems = new ArrayList<>();
    if (woufSigners != null && !history.hasNotes(WOUF_REF)) {
      nextSteps.add("This clone has none of WOUF's receipts. Run: " + fetch(WOUF_REF));
    }
    for (Judged each : commits) {
      String commit = each.commit().shortId();
      switch (each.status()) {
        case VALID -> {}
        case INVALID -> {
          problems.add("%s: %s".formatted(commit, each.detail()));
          nextSteps.add(
              "Give --key once for each team that merges here. A note that still fails proves nothing: find out who pushed its commit.");
        }
        case MISSING -> {
          problems.add(commit + " names a bot, and no evidence covers it.");
          adviseOnMissing();
        }
        case PERSON -> {
          if (everyCommit) {
            problems.add(commit + " has no evidence, which every commit needs.");
            nextSteps.add(
                "Find out who pushed each commit without evidence, or start the range after it.");
            adviseToFetch();
          }
        }
      }
    }
    return new Coverage(problems.isEmpty(), commits, problems, List.copyOf(nextSteps));
  }

  private void attempt(Commit commit, Runnable reading) {
    try {
      reading.run();
    } catch (Unverifiable e) {
      faults.putIfAbsent(commit.id(), Printable.line(String.valueOf(e.getMessage())));
    }
  }

  private void readEvidence(Commit commit) {
    history
        .note(EVIDENCE_REF, commit.id(), EvidenceVerifier.MAX_BYTES)
        .ifPresent(note -> cover(commit.id(), note.getBytes(UTF_8)));
  }

  private void cover(CommitId commit, byte[] evidence) {
    Verification verification = verifier.apply(evidence);
    if (!verification.valid()) {
      throw new Unverifiable(String.join(" ", verification.problems()));
    }
    if (!commit.equals(verification.commit())) {
      throw new Unverifiable(
          "Its note is the evidence of another commit, %s.".formatted(verification.commit()));
    }
    Merge merge =
        Merge.in(
            EvidenceVerifier.entriesOf(evidence).stream()
                .filter(entry -> !EvidenceVerifier.isAuthority(entry))
                .toList());
    Cover cover =
        new Cover(
            commit,
            "%s, delivered to %s"
                .formatted(
                    Acts.text(merge.chain().getFirst(), "task"),
                    Acts.text(merge.merged(), "branch")));
    CommitId head = merge.commitAt("head");
    covered.put(
        commit,
        merge.byForge() && !commit.equals(head)
            ? new Cover(
                commit,
                "%s, made by the forge of the approved %s".formatted(cover.what(), head.shortId()))
            : cover);
    covered.putIfAbsent(head, cover);
  }

  private void readReceipt(Commit commit) {
    String note = history.note(WOUF_REF, commit.id(), WoufReceipt.MAX_BYTES).orElse(null);
    if (note == null) {
      return;
    }
    if (woufSigners == null) {
      throw new Unverifiable("It has a receipt of WOUF. To check that, give --wouf-signers FILE.");
    }
    WoufReceipt receipt = WoufReceipt.open(note, woufSigners);
    Cover cover =
        new Cover(
            commit.id(), "%s, by WOUF's receipt of %s".formatted(receipt.task(), receipt.team()));
    receipt.covers(commit, history).forEach(each -> covered.putIfAbsent(each, cover));
  }

  private Judged judged(Commit commit) {
    Cover cover = covered.get(commit.id());
    String fault = faults.get(commit.id());
    Status status;
    if (cover != null) {
      status = Status.VALID;
    } else if (fault != null) {
      status = Status.INVALID;
    } else {
      status = commit.namesABot() ? Status.MISSING : Status.PERSON;
    }
    return new Judged(
        commit.id(),
        status,
        Printable.line(commit.author()),
        Printable.line(commit.message().lines().findFirst().orElse("")),
        cover == null ? null : cover.by(),
        cover == null ? fault : Printable.line(cover.what()));
  }

  private void adviseOnMissing() {
    adviseToFetch();
    if (history.hasNotes(EVIDENCE_REF)) {
      nextSteps.add("The notes here may be old. Fetch them again: " + fetch(EVIDENCE_REF));
    }
    nextSteps.add(
        "If the remote lacks a note, have the team set `evidence_notes: true` and run `countersign repo notes --push`.");
    nextSteps.add(
        "A commit that was amended, rebased or squashed is another commit, and no evidence covers it.");
  }

  private void adviseToFetch() {
    if (!history.hasNotes(EVIDENCE_REF)) {
      nextSteps.add("A clone brings no notes, and this has none. Run: " + fetch(EVIDENCE_REF));
    }
  }

  private static String fetch(String ref) {
    return "git fetch origin +%s:%s".formatted(ref, ref);
  }
}
