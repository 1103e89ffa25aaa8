package org.countersign.app.task;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.flow.Interpreter;
import org.countersign.core.pack.Pack;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;

/** A stored task, with the pack and flow that it keeps from its submission. */
record Task(TeamId team, TaskRow row, Pack pack, Pack.Treatment treatment, Flow flow) {
  private static final Pattern NAME = Pattern.compile("(?:T-?)?([0-9]{1,9})");

  static Task of(Tx tx, TeamId team, TaskRow row) {
    Pack pack = Frozen.read(tx, team, row.frozen().pack(), Pack.class);
    Pack.Treatment treatment = pack.treatment(row.briefClass());
    return new Task(team, row, pack, treatment, FlowFile.parse(pack.flowText(treatment.flow())));
  }

  static Task find(Tx tx, Caller caller, String team, String name) {
    return find(tx, Access.team(tx, caller, team), name);
  }

  /** To change it, take the team's lock before this. */
  static Task find(Tx tx, TeamId team, String name) {
    return numberOf(name)
        .flatMap(number ->
            tx
                .em()
                .createQuery(
                    "from TaskRow where teamId = :team and number = :number", TaskRow.class)
                .setParameter("team", team.team())
                .setParameter("number", number)
                .getResultList()
                .stream()
                .findFirst())
        .map(row -> of(tx, team, row))
        .orElseThrow(() ->
            Refusal.notFound(
                "task-unknown",
                "The team has no task '%s'.".formatted(Printable.clip(name, 80)),
                "See `countersign task list`."));
  }

  static Optional<Integer> numberOf(String name) {
    var matcher = NAME.matcher(name.strip().toUpperCase(Locale.ROOT));
    return matcher.matches() ? Optional.of(Integer.parseInt(matcher.group(1))) : Optional.empty();
  }

  Interpreter interpreter() {
    return new Interpreter(flow, treatment.reviews());
  }

  TeamSpec policy(Tx tx) {
    return Frozen.read(tx, team, row.frozen().policy(), TeamSpec.class);
  }

  RepositorySpec repository(Tx tx) {
    return policy(tx).repository(row.repository());
  }
}
