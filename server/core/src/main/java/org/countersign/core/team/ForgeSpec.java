package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * The forge of a repository, with its defaults filled in.
 *
 * @param apiUrl the root of its REST API, without a final slash
 * @param project the repository's path there, such as {@code payments/app}
 * @param checks of the forge's own checks, those that are waited for even before they appear
 * @param upToDate whether a base that has moved sends the task back to the worker
 * @param appId of a GitHub App, whose private key the token's secret then holds
 * @param issueLabel an open issue with it becomes a draft, whose Paths are {@code issuePaths}
 * @param issuePoll how often the issues are asked for, if there is a label
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ForgeSpec(
    Kind kind,
    String apiUrl,
    String project,
    String tokenSecret,
    MergeMethod mergeMethod,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> checks,
    Duration checksTimeout,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean upToDate,
    @Nullable String appId,
    @Nullable String webhookSecret,
    @Nullable String issueLabel,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> issuePaths,
    @Nullable Duration issuePoll) {
  public static final Duration DEFAULT_CHECKS_TIMEOUT = Duration.ofHours(1);

  /** Which API it speaks. */
  public enum Kind implements Named {
    GITHUB,
    GITLAB,
    FORGEJO,
    GITEA
  }

  /** How it brings a pull request's head onto the base branch. */
  public enum MergeMethod implements Named {
    MERGE,
    SQUASH,
    REBASE,
    FAST_FORWARD
  }

  public ForgeSpec {
    checks = checks == null ? List.of() : List.copyOf(checks);
    issuePaths = issuePaths == null ? List.of() : List.copyOf(issuePaths);
  }

  /** Which repository of which forge it is. */
  public String place() {
    return apiUrl + " " + project;
  }

  /** The names of the secrets that it needs. */
  public List<String> secrets() {
    return webhookSecret == null ? List.of(tokenSecret) : List.of(tokenSecret, webhookSecret);
  }
}
