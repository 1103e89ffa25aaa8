package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.browse.EntryView;

/** Finds a person in a ledger. It asks for no right. */
@Service
public final class PersonEntries {
  private final Database database;
  private final Ledger ledger;

  @Inject
  PersonEntries(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  /** Each entry that they made or whose data names them, oldest first. */
  public void each(TeamId team, String actor, Consumer<EntryView> reader) {
    EntryViews views =
        database.call(
            team.organisation(),
            tx -> new EntryViews(LedgerKeys.read(tx, team, ledger).vouchedFor(), Names.read(tx)));
    List<StoredEntry> rows = after(team, actor, -1);
    while (!rows.isEmpty()) {
      rows.stream().map(views::of).forEach(reader);
      rows = after(team, actor, rows.getLast().leaf());
    }
  }

  private List<StoredEntry> after(TeamId team, String actor, long leaf) {
    return database.call(
        team.organisation(),
        tx ->
            new LedgerTables(tx, team.team())
                .where(
                    "leaf > ? and position(? in entry) > 0 order by leaf limit ?",
                    List.of(leaf, actor.getBytes(UTF_8), LedgerTables.PAGE)));
  }
}
