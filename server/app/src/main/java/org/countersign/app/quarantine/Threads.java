package org.countersign.app.quarantine;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.ThreadView;
import org.countersign.core.records.Read.What;

/**
 * Lists envelopes, alone and by thread. Nothing here has the content of one that is not applied.
 */
@Service
public final class Threads {
  private static final int PAGE = 50;

  private record Counted(int thread, int count, int last) {}

  private final Database database;
  private final StoredEnvelopes envelopes;
  private final EnvelopeViews views;

  @Inject
  Threads(Database database, StoredEnvelopes envelopes, EnvelopeViews views) {
    this.database = database;
    this.envelopes = envelopes;
    this.views = views;
  }

  /** Those that are held, or with {@code all} every one. An empty {@code before} is the newest. */
  public EnvelopeLine.EnvelopeList envelopes(
      Caller caller, String teamName, boolean all, String before) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          List<StoredEnvelope> found =
              StoredEnvelope.where(
                  tx,
                  team,
                  (all ? "" : "state = 'HELD' and ") + "number < ? order by number desc limit ?",
                  number(tx, team, before),
                  PAGE + 1);
          return new EnvelopeLine.EnvelopeList(
              found.stream().limit(PAGE).map(new EnvelopeNotes(tx, team)::line).toList(),
              found.size() > PAGE ? found.get(PAGE - 1).name() : null);
        });
  }

  public ThreadView.ThreadList list(Caller caller, String teamName, String before) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Reads.note(tx, caller, What.ENVELOPE, team, "");
          List<Counted> found =
              tx.list(
                  """
                  select thread, count(*), max(number) from envelope where team_id = ? and thread is not null
                  group by thread having max(number) < ? order by max(number) desc limit ?
                  """,
                  row -> new Counted(row.getInt(1), row.getInt(2), row.getInt(3)),
                  team.team(),
                  number(tx, team, before),
                  PAGE + 1);
          return new ThreadView.ThreadList(
              found.stream().limit(PAGE).map(each -> line(tx, team, each)).toList(),
              found.size() > PAGE ? "E-" + found.get(PAGE - 1).last() : null);
        });
  }

  /** The thread that this envelope is in. */
  public ThreadView get(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          StoredEnvelope named = envelopes.get(tx, team, id);
          int thread = new EnvelopeNotes(tx, team).threadOf(named);
          Reads.note(tx, caller, What.ENVELOPE, team, "E-" + thread);
          List<StoredEnvelope> all =
              StoredEnvelope.where(
                  tx, team, "(thread = ? or number = ?) order by number", thread, thread);
          int earlier = Math.max(0, all.size() - PAGE);
          return new ThreadView(
              Access.row(tx, team).name(),
              "E-" + thread,
              named.peer(),
              new EnvelopeNotes(tx, team).classOfThread(named),
              all.stream()
                  .skip(earlier)
                  .map(each -> views.of(tx, team, caller, each, false, null))
                  .toList(),
              earlier);
        });
  }

  private ThreadView.ThreadLine line(Tx tx, TeamId team, Counted thread) {
    StoredEnvelope first = envelopes.get(tx, team, "E-" + thread.thread());
    return new ThreadView.ThreadLine(
        first.name(),
        EnvelopeViews.isAdmitted(first) && !first.erased()
            ? views.content(tx, team, first).subject()
            : null,
        thread.count(),
        new EnvelopeNotes(tx, team).line(envelopes.get(tx, team, "E-" + thread.last())));
  }

  private int number(Tx tx, TeamId team, String before) {
    return before.isBlank() ? Integer.MAX_VALUE : envelopes.get(tx, team, before).number();
  }
}
