package org.countersign.app.authority;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;

/** A ledger does not know who is disabled. This keeps a team from being left to such people. */
public final class Lockouts {
  private Lockouts() {}

  /** Before a person is disabled. It is the last word only under the locks of their teams. */
  public static void requireSpare(Tx tx, Decisions decisions, UUID person) {
    List<String> disabled = People.disabled(tx);
    List<String> gone = new ArrayList<>(disabled);
    gone.add(new Caller(tx.organisation(), person).actor());
    for (TeamId team : Access.all(tx)) {
      Standing standing = Halts.readable(() -> decisions.standing(tx, team)).orElse(Standing.EMPTY);
      if (without(decisions, standing, disabled).isEmpty()
          && without(decisions, standing, gone).isPresent()) {
        throw Refusal.refused(
            "roster-unworkable",
            "They are the last admin of team %s, or the last who can approve for it."
                .formatted(Access.row(tx, team).name()),
            "Have the role given to somebody else first. If it is urgent, halt the organisation meanwhile.");
      }
    }
  }

  /** Takes the lock of each team whose ledger can be read. The transaction must hold none yet. */
  public static void lockTeams(Tx tx, Decisions decisions) {
    Decisions.inOrder(Access.all(tx))
        .forEach(team -> Halts.readable(() -> decisions.lock(tx, team)));
  }

  /**
   * After a change of the roster or the rules. A team that is locked out may still work its way
   * back.
   */
  static void requireNone(LockedTeam team, Standing before, Standing after) {
    List<String> disabled = People.disabled(team.tx());
    Refusal refusal = without(team.decisions(), after, disabled).orElse(null);
    if (refusal != null && without(team.decisions(), before, disabled).isEmpty()) {
      throw Refusal.refused(
          refusal.code(),
          refusal.reason() + " People who are disabled do not count.",
          refusal.remedy());
    }
  }

  private static Optional<Refusal> without(
      Decisions decisions, Standing standing, List<String> people) {
    return decisions.decide(standing, Authority.SERVER, new Act.DoWithout(people));
  }
}
