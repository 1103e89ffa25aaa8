package org.countersign.app.handoff;

import jakarta.inject.Inject;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.git.Clone;
import org.countersign.app.quarantine.Sending;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.task.Handover;
import org.countersign.app.team.Repertoires;
import org.countersign.app.team.Repositories;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Subject;
import org.countersign.core.brief.Brief;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Ties a brief that goes to a peer to one of the team's repositories, and to a commit there. */
@Service
public final class OwnBriefs {
  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}");

  private final Database database;
  private final Decisions decisions;
  private final Repositories repositories;

  @Inject
  OwnBriefs(Database database, Decisions decisions, Repositories repositories) {
    this.database = database;
    this.decisions = decisions;
    this.repositories = repositories;
  }

  /**
   * The brief with its repository's data class and halts. Call it outside any transaction.
   *
   * @param base by default the branch's tip
   */
  public Sending.Outgoing complete(
      TeamId team, Dialect dialect, Sending.Outgoing outgoing, @Nullable String base) {
    Body.Brief written = (Body.Brief) outgoing.body();
    TeamSpec policy = database.call(team.organisation(), tx -> decisions.policy(tx, team));
    // Read as it will be when the result comes back, so that no refusal follows the peer's work.
    Brief brief = Repertoires.read(policy, written.text(), "the brief");
    RepositorySpec repository = policy.repository(brief.repository());
    String task =
        written.task().isEmpty()
            ? "H-" + UUID.randomUUID().toString().substring(0, 8)
            : written.task();
    if (dialect == Dialect.WOUF && base != null) {
      throw Refusal.badInput(
          "base-invalid",
          "WOUF's briefs name no base.",
          "Leave it out, and name the commit under Inputs.");
    }
    return new Sending.Outgoing(
        outgoing.peer(),
        dialect == Dialect.WOUF
            ? new Body.Brief(task, brief.text())
            : new Body.Brief(
                task, brief.text(), repository.name(), base(team, repository, base).hex()),
        Collections.max(List.of(outgoing.dataClass(), brief.choices().dataIn(repository))),
        outgoing.answers(),
        Subject.ofRepository(repository.name()));
  }

  private CommitId base(TeamId team, RepositorySpec repository, @Nullable String typed) {
    CommitId named = typed == null ? null : commit(typed.toLowerCase(Locale.ROOT));
    try (Clone git = repositories.open(team, repository)) {
      return Handover.requireBase(git, repository, named);
    }
  }

  static CommitId commit(String text) {
    if (!COMMIT.matcher(text).matches()) {
      throw Refusal.badInput(
          "commit-invalid",
          "'%s' does not name a commit.".formatted(Printable.line(Printable.clip(text, 80))),
          "Between peers, a commit goes by its whole id of 40 digits.");
    }
    return new CommitId(text);
  }
}
