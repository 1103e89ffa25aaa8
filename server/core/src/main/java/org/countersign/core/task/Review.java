package org.countersign.core.task;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.Named;

/** A bot's verdict on one commit. */
public record Review(String bot, CommitId commit, Verdict verdict, List<String> findings) {
  /** What the reviewer says. */
  public enum Verdict implements Named {
    APPROVE,
    CHANGES
  }
}
