package org.countersign.app.forge;

import java.time.OffsetDateTime;
import org.countersign.app.forge.Forge.Issue;
import org.countersign.app.forge.Forge.PullRequest;
import org.countersign.core.CommitId;
import tools.jackson.databind.JsonNode;

/** The JSON that Gitea and Forgejo share with GitHub. */
final class GitHubShapes {
  private GitHubShapes() {}

  static Issue issue(JsonNode issue) {
    return new Issue(
        issue.path("number").asLong(0),
        issue.path("html_url").asString(""),
        issue.path("title").asString(""),
        issue.path("body").asString(""),
        issue.at("/user/login").asString(""),
        OffsetDateTime.parse(issue.path("updated_at").asString("")).toInstant());
  }

  /** Until it is merged, its merge_commit_sha is that of a trial. */
  static PullRequest pullRequest(JsonNode pull) {
    boolean merged = pull.path("merged").asBoolean(false);
    boolean open = pull.path("state").asString("").equals("open");
    return new PullRequest(
        pull.path("number").asLong(0),
        pull.path("html_url").asString(""),
        merged
            ? PullRequest.State.MERGED
            : open ? PullRequest.State.OPEN : PullRequest.State.CLOSED,
        new CommitId(pull.at("/head/sha").asString("")),
        pull.at("/base/ref").asString(""),
        merged ? new CommitId(pull.path("merge_commit_sha").asString("")) : null);
  }
}
