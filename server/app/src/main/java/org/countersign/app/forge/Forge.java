package org.countersign.app.forge;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.jspecify.annotations.Nullable;

/**
 * One repository on a forge. Each call may be refused as {@link ForgeHttp} says, and a write that
 * got no answer may have happened.
 */
public interface Forge {
  /** The name of our status, which branch protection can require. */
  String STATUS = "countersign/approval";

  /** Refuses unless the forge answers, and the token may write to the repository. */
  void probe();

  /** The newest open pull request from this branch of the repository itself, and not of a fork. */
  Optional<PullRequest> find(String branch, String base);

  PullRequest open(String branch, String base, String title, String body);

  PullRequest read(long number);

  void update(long number, String title, String body);

  void close(long number);

  /** Sets our {@link #STATUS} of a commit. Any state may follow any other, or itself. */
  void setStatus(CommitId commit, Check.State state, String description);

  /** The latest state of each check of this commit, without our {@link #STATUS}. */
  List<Check> checks(CommitId commit);

  /**
   * Merges only if the head is still the expected one. {@link #read} tells what came of it.
   *
   * @param message of the commit that a merge or a squash makes, with its subject line
   * @return the forge's words if it declines, for whatever cause
   */
  Optional<String> merge(long number, CommitId expectedHead, MergeMethod method, String message);

  /** The open issues with this label, without pull requests. */
  List<Issue> issues(String label);

  /**
   * A pull request as the forge has it. Its head may lag a moment behind a push.
   *
   * @param url its page
   * @param base the branch that it goes into
   * @param landed once it is merged, the commit that this put at the tip of the base
   */
  record PullRequest(
      long number,
      String url,
      PullRequest.State state,
      CommitId head,
      String base,
      @Nullable CommitId landed) {
    /** Closed is without a merge. */
    public enum State {
      OPEN,
      CLOSED,
      MERGED
    }
  }

  /** A status, a check run or a job. */
  record Check(String name, Check.State state) {
    /** What the forge lets pass, such as a job that may fail, counts as a success. */
    public enum State {
      PENDING,
      SUCCESS,
      FAILURE
    }
  }

  /** All its text is a stranger's. */
  record Issue(
      long number, String url, String title, String body, String author, Instant updated) {}
}
