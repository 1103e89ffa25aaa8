package org.countersign.core.harness;

import java.util.List;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.task.Review;

/** What came of the run of a reviewer, or of a security bot. */
public sealed interface ReviewReport {
  /**
   * A verdict.
   *
   * @param commit as the bot wrote it: the caller checks that it names the head
   */
  record Given(Review.Verdict verdict, String commit, List<String> findings, List<String> flags)
      implements ReviewReport {}

  /** A security bot's findings under all ten checks. The commit is as the bot wrote it. */
  record Checked(String commit, List<SecurityFinding> findings, List<String> flags)
      implements ReviewReport {}

  /** The reviewer failed, or gave nothing that reads as a verdict. */
  record Missing(String why) implements ReviewReport {}

  /** The reviewer used up its turns. */
  record Limited(String why) implements ReviewReport {}
}
