package org.countersign.core.envelope;

import org.countersign.core.Named;

/** What an envelope carries. */
public enum Kind implements Named {
  BRIEF(Body.Brief.class),
  RESULT(Body.Result.class),
  QUESTION(Body.Question.class),
  ANSWER(Body.Answer.class),
  KNOWLEDGE(Body.Knowledge.class),
  RECEIPT(Body.Receipt.class),
  CHECKPOINT(Body.Checkpoint.class),
  COSIGNATURE(Body.Cosignature.class),
  ROTATION(Body.Rotation.class);

  private final Class<? extends Body> type;

  Kind(Class<? extends Body> type) {
    this.type = type;
  }

  public Class<? extends Body> type() {
    return type;
  }

  /** Whether a person applies it. The server handles the other kinds itself. */
  public boolean forPerson() {
    return switch (this) {
      case BRIEF, RESULT, QUESTION, ANSWER, KNOWLEDGE -> true;
      case RECEIPT, CHECKPOINT, COSIGNATURE, ROTATION -> false;
    };
  }
}
