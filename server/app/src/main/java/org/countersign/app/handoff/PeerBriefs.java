package org.countersign.app.handoff;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.quarantine.Applier;
import org.countersign.app.quarantine.Held;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.Handover;
import org.countersign.app.task.Submissions;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repertoires;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Kind;
import org.countersign.core.handoff.Handed;
import org.countersign.core.pack.Pack;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Applies a peer's brief. It becomes a task of the person who applies it. */
@Service
final class PeerBriefs implements Applier {
  private final Database database;
  private final Decisions decisions;
  private final Submissions submissions;

  @Inject
  PeerBriefs(Database database, Decisions decisions, Submissions submissions) {
    this.database = database;
    this.decisions = decisions;
    this.submissions = submissions;
  }

  @Override
  public boolean takes(Header header) {
    return header.kind() == Kind.BRIEF;
  }

  @Override
  public List<String> effects(Tx tx, TeamId team, Held held) {
    TeamSpec policy = decisions.policy(tx, team);
    Body.Brief body = (Body.Brief) held.envelope().body();
    Brief brief = Repertoires.read(policy, Printable.storable(body.text()), "the brief");
    Pack.Treatment treatment =
        Repertoires.under(policy).packFor(brief).treatment(brief.briefClass());
    CommitId base = baseOf(body);
    return List.of(
        "It becomes your task, and starts at once on your bots and your budget.",
        base == null
            ? "It builds on the tip of the repository that you choose."
            : "It builds on the commit %s, which the repository that you choose must have on its branch."
                .formatted(base.shortId()),
        "Its class is %s, with the flow %s. Reviews needed: %d."
            .formatted(
                Objects.requireNonNullElse(brief.choices().teamClass(), brief.briefClass().word()),
                treatment.flow(),
                treatment.reviews()),
        brief.briefClass().writes()
            ? "It may change these paths: %s."
                .formatted(
                    Printable.line(
                        Printable.clip(String.join(", ", brief.paths().patterns()), 1000)))
            : "It changes no file.",
        "Bots get it as data, and get nothing from the team's memory. It opens no host, connector or secret.",
        "No result goes back until a lead sends it.");
  }

  @Override
  public Prepared prepare(Caller caller, String teamName, Held held, @Nullable String falseAlarm) {
    Body.Brief body = (Body.Brief) held.envelope().body();
    TeamSpec policy =
        database.call(
            caller.organisation(), tx -> decisions.policy(tx, Access.team(tx, caller, teamName)));
    Handover terms =
        new Handover(
            new Handed(held.peer().name(), held.stored().id(), null),
            chosen(policy, held.repository()),
            baseOf(body),
            held.envelope().dataClass(),
            null);
    Submissions.Prepared task =
        submissions.prepare(caller, teamName, body.text(), falseAlarm, terms);
    return team -> task.submit(team.tx(), List.of()).id();
  }

  /** The peer's own name for it chooses nothing here. */
  private static String chosen(TeamSpec policy, @Nullable String named) {
    try {
      return policy.repository(named).name();
    } catch (Refusal several) {
      throw named != null
          ? several
          : Refusal.badInput(
              several.code(),
              several.reason(),
              "Choose the one in which the peer's brief is to run.");
    }
  }

  static @Nullable CommitId baseOf(Body.Brief brief) {
    return brief.base() == null ? null : OwnBriefs.commit(brief.base());
  }
}
