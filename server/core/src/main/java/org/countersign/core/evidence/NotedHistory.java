package org.countersign.core.evidence;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.CommitId;

/** A repository's commits and git notes, as the check of a range reads them. */
public interface NotedHistory {
  String EVIDENCE_REF = "refs/notes/countersign";
  String WOUF_REF = "refs/notes/wouf-receipts";

  /** A commit, as git stores it. */
  record Commit(
      CommitId id,
      List<CommitId> parents,
      String tree,
      String author,
      String authorEmail,
      String committerEmail,
      String message) {
    private static final String BOTS = "@countersign.invalid";

    // A forge that squashes a branch indents the messages that it quotes.
    private static final Pattern TRAILER = Pattern.compile("(?m)^\\h*Countersign-Task: ");

    boolean namesABot() {
      return authorEmail.endsWith(BOTS)
          || committerEmail.endsWith(BOTS)
          || TRAILER.matcher(message).find();
    }
  }

  boolean hasNotes(String ref);

  /**
   * The commit's note under the ref.
   *
   * @throws org.countersign.core.signature.Unverifiable if it is larger than the limit
   */
  Optional<String> note(String ref, CommitId commit, int maxBytes);

  /** The tip and its ancestors, without those of the base. Empty if the base is not here. */
  List<CommitId> between(CommitId base, CommitId tip);
}
