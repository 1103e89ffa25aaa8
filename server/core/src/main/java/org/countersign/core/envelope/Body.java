package org.countersign.core.envelope;

import java.util.Arrays;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * The content of an envelope. In Countersign's dialect it travels as its record's JSON, and a
 * member that is not {@code @Nullable} must be there.
 */
public sealed interface Body {
  default Kind kind() {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.type().isInstance(this))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Work for the peer. {@code task} and {@code repository} are the sender's names. WOUF carries
   * only the task and the text.
   *
   * @param base the full id of the commit on which the change is to build
   */
  record Brief(String task, String text, @Nullable String repository, @Nullable String base)
      implements Body {
    public Brief(String task, String text) {
      this(task, text, null, null);
    }
  }

  /**
   * What became of a brief. WOUF carries only the task and the verdict.
   *
   * @param verdict {@code ready BRANCH COMMIT}, {@code APPROVE COMMIT}, {@code CHANGES} or {@code
   *     blocked REASON}. Between Countersign peers, a report is {@code STATE: TEXT}.
   * @param bundle the change as a git bundle, in base64
   * @param evidence the text of the evidence file
   * @param salt in base64, that of the brief's digest in the evidence
   */
  record Result(
      String task,
      String verdict,
      @Nullable String bundle,
      @Nullable String evidence,
      @Nullable String salt)
      implements Body {
    public Result(String task, String verdict, @Nullable String bundle, @Nullable String evidence) {
      this(task, verdict, bundle, evidence, null);
    }
  }

  /** {@code options} may be empty. */
  record Question(String task, String question, String options) implements Body {}

  /** To WOUF, a text that is no decision record is sent as one, its first line as the title. */
  record Answer(@Nullable String task, String text) implements Body {}

  /** {@code name} is a file's, such as {@code orders-api.md}. */
  record Knowledge(String name, String text) implements Body {}

  /** What became of the envelope with this id. */
  record Receipt(String envelope, Outcome outcome, @Nullable String reason) implements Body {
    public enum Outcome implements Named {
      DELIVERED,
      APPLIED,
      DECLINED,
      REFUSED
    }
  }

  /**
   * A signed checkpoint, and in base64 the proof that it extends the one of {@code oldSize}.
   *
   * @param oldRoot the sender's own root at that size
   * @param round the one that the witness last named
   */
  record Checkpoint(
      String note,
      long oldSize,
      List<String> proof,
      @Nullable String oldRoot,
      @Nullable Integer round)
      implements Body {
    public Checkpoint(String note, long oldSize, List<String> proof) {
      this(note, oldSize, proof, null, null);
    }
  }

  /**
   * The checkpoint that a witness holds, with its signature line.
   *
   * @param round how many of its alarms about this ledger have been settled
   * @param fork the file of its open alarm, during which the note has no such line
   */
  record Cosignature(String note, @Nullable Integer round, @Nullable String fork) implements Body {
    public Cosignature(String note) {
      this(note, null, null);
    }
  }

  /** The sender's new card, handed over under its old key. */
  record Rotation(String card) implements Body {}
}
