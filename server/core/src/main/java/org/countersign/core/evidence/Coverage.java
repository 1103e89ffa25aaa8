package org.countersign.core.evidence;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on a range of commits. Each text is one printable line.
 *
 * @param commits the newest first
 */
public record Coverage(
    boolean valid, List<Judged> commits, List<String> problems, List<String> nextSteps) {

  /** What the repository holds for a commit. */
  public enum Status implements Named {
    /** Evidence or a receipt covers it. */
    VALID,
    /** It has a note that does not prove it. */
    INVALID,
    /** It says that a bot made it, and has no note. */
    MISSING,
    /** It has no note, and nothing in it names a bot. That proves nothing. */
    PERSON
  }

  /**
   * One commit. Author and subject are its own word.
   *
   * @param coveredBy the commit whose note covers it
   * @param detail what covers it, or why its note does not
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Judged(
      CommitId commit,
      Status status,
      String author,
      String subject,
      @Nullable CommitId coveredBy,
      @Nullable String detail) {}
}
