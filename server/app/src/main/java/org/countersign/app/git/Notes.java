package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.NotedHistory;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.notes.NoteMap;
import org.jspecify.annotations.Nullable;

/** The ref of a remote that holds evidence, as git notes. It only moves forward. */
public final class Notes implements AutoCloseable {
  private static final String NAME = NotedHistory.EVIDENCE_REF.replace(Constants.R_NOTES, "");
  private static final int MOST_RACES = 8;

  private final Clone git;

  Notes(Clone git) {
    this.git = git;
  }

  /** Gives each commit its note, and keeps those of all other commits. Safe to repeat. */
  public void put(Map<CommitId, String> notes, Authorship by, Function<byte[], String> signer) {
    for (int race = 0; race < MOST_RACES; race++) {
      CommitId tip = git.fetchIfPresent(NAME).orElse(null);
      List<CommitId> parents = tip == null ? List.of() : List.of(tip);
      Tree tree = git.inserting(parents, (trees, inserter) -> with(notes, tip, trees, inserter));
      if (tip != null && git.sameTree(tree, tip)) {
        return;
      }
      switch (git.push(git.commit(tree, parents, by, "Store evidence", signer), NAME, tip)) {
        case PushResult.Pushed _ -> {
          return;
        }
        case PushResult.Rejected(String reason) ->
            throw Refusal.refused(
                "note-rejected",
                reason,
                "Let the team's credential push refs/notes/countersign, or turn `evidence_notes` off.");
        case PushResult.Moved _ -> {}
      }
    }
    throw Refusal.unavailable(
        "notes-busy", "Others kept pushing notes at the same time.", "Retry when it is quiet.");
  }

  private static Tree with(
      Map<CommitId, String> notes, @Nullable CommitId tip, Trees trees, ObjectInserter inserter)
      throws IOException {
    NoteMap all =
        tip == null ? NoteMap.newEmptyMap() : NoteMap.readTree(trees.reader(), trees.of(tip));
    for (Map.Entry<CommitId, String> note : notes.entrySet()) {
      all.set(
          Trees.id(note.getKey()),
          inserter.insert(Constants.OBJ_BLOB, note.getValue().getBytes(UTF_8)));
    }
    return new Tree(all.writeTree(inserter).name(), List.of());
  }

  @Override
  public void close() {
    git.close();
  }
}
