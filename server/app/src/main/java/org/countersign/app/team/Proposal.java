package org.countersign.app.team;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.team.Applied;
import org.countersign.core.team.Difference;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/**
 * A team file that is not yet applied, and what applying it would do.
 *
 * @param replaces the file in force when it was made, or null for a new team
 * @param overwrites the paths that it changes, and that somebody else changed after the form opened
 */
public record Proposal(
    String text,
    @Nullable String replaces,
    @Nullable TeamSpec before,
    TeamSpec after,
    Applied effect,
    List<List<String>> overwrites) {
  private static final Pattern COMMENT = Pattern.compile("(?m)(?<!\\S)#.*$");

  public List<Difference> differences() {
    TeamDocument old =
        replaces == null || before == null
            ? TeamDocument.empty()
            : TeamDocument.of(replaces, before);
    return Stream.concat(
            Difference.between(before, after).stream(),
            old.servicesChangedIn(TeamDocument.of(text, after)).stream())
        .toList();
  }

  public boolean losesComments() {
    return replaces != null
        && COMMENT.matcher(replaces).results().anyMatch(found -> !text.contains(found.group()));
  }
}
