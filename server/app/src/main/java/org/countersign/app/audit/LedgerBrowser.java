package org.countersign.app.audit;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.browse.EntryPage;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.Search;
import org.countersign.core.records.Read.What;

/** Searches a team's ledger. It takes no lock, and works while the team cannot act. */
@Service
public final class LedgerBrowser {
  private static final int LARGEST_PAGE = 200;

  private final Database database;
  private final Ledger ledger;

  @Inject
  LedgerBrowser(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  /** Newest first. {@code after} is empty, or the {@code next} of the page before. */
  public EntryPage list(Caller caller, String team, Search search, String after, int limit) {
    int size = Math.clamp(limit, 1, LARGEST_PAGE);
    if (!after.matches("[0-9]{0,18}")) {
      throw Refusal.badInput(
          "bad-request", "That is not a cursor.", "Give `after` the `next` of the page before.");
    }
    Reading reading = begin(caller, team, search, What.LEDGER);
    List<StoredEntry> rows = new ArrayList<>();
    long below = after.isEmpty() ? Long.MAX_VALUE : Long.parseLong(after);
    while (below > 0 && rows.size() <= size) {
      Matches.Found found =
          find(reading, below, search.words().isEmpty() ? size + 1 : LedgerTables.PAGE);
      rows.addAll(found.rows());
      below = found.next();
    }
    List<EntryView> page = rows.stream().limit(size).map(reading.views()::of).toList();
    return new EntryPage(page, rows.size() > size ? Long.toString(page.getLast().index()) : null);
  }

  /** The index of the newest entry. */
  public long newest(Caller caller, String team) {
    return database.call(
        caller.organisation(),
        tx -> new LedgerTables(tx, Access.team(tx, caller, team).team()).lastLeaf());
  }

  /** A page of the entries that follow this one, oldest first. */
  public List<EntryView> following(Caller caller, String team, long index) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId id = Access.team(tx, caller, team);
          List<StoredEntry> rows = new LedgerTables(tx, id.team()).after(index, Long.MAX_VALUE);
          if (rows.isEmpty()) {
            return List.of();
          }
          Reads.note(tx, caller, What.LEDGER, id, "");
          EntryViews views =
              new EntryViews(LedgerKeys.read(tx, id, ledger).vouchedFor(), Names.read(tx));
          return rows.stream().map(views::of).toList();
        });
  }

  public EntryView get(Caller caller, String team, long index) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId id = Access.team(tx, caller, team);
          StoredEntry row =
              new LedgerTables(tx, id.team()).at(index).orElseThrow(() -> noEntry(index));
          Reads.note(tx, caller, What.ENTRY, id, Long.toString(index));
          return new EntryViews(LedgerKeys.read(tx, id, ledger).vouchedFor(), Names.read(tx))
              .of(row);
        });
  }

  /** What the search finds, for a spreadsheet. It is read twice, first to learn the columns. */
  public Download csv(Caller caller, String team, Search search, Spreadsheet.Separator separator) {
    Reading reading = begin(caller, team, search, What.LEDGER_CSV);
    return out -> {
      SortedSet<String> members = new TreeSet<>();
      long newest = -1;
      for (long below = Long.MAX_VALUE; below > 0; ) {
        Matches.Found found = find(reading, below, LedgerTables.PAGE);
        for (StoredEntry row : found.rows()) {
          members.addAll(row.memberNames());
          newest = Math.max(newest, row.leaf());
        }
        below = found.next();
      }
      EntryCsv csv = new EntryCsv(out, separator, List.copyOf(members));
      for (long below = newest + 1; below > 0; ) {
        Matches.Found found = find(reading, below, LedgerTables.PAGE);
        for (StoredEntry row : found.rows()) {
          csv.add(reading.views().of(row));
        }
        below = found.next();
      }
      csv.flush();
    };
  }

  static Refusal noEntry(long index) {
    return Refusal.notFound(
        "entry-unknown",
        "The ledger has no entry %d.".formatted(index),
        "`countersign ledger list` shows the newest.");
  }

  private record Reading(TeamId team, Matches matches, EntryViews views) {}

  private Reading begin(Caller caller, String team, Search search, What what) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId id = Access.team(tx, caller, team);
          Reads.note(tx, caller, what, id, "");
          Names names = Names.read(tx);
          return new Reading(
              id,
              new Matches(search, names),
              new EntryViews(LedgerKeys.read(tx, id, ledger).vouchedFor(), names));
        });
  }

  /** Each page has its own transaction, so that a slow reader holds no connection. */
  private Matches.Found find(Reading reading, long below, int page) {
    return database.call(
        reading.team().organisation(),
        tx -> reading.matches().below(new LedgerTables(tx, reading.team().team()), below, page));
  }
}
