package org.countersign.app.imports;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.audit.Download;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.file.FilePart;
import org.countersign.core.imports.EarlierLedger;
import org.countersign.core.records.Read.What;
import org.jspecify.annotations.Nullable;

/** The ledgers that a team had in other installations, kept byte for byte. */
@Service
public final class EarlierLedgers {
  private static final String CHAIN = "earlier-ledgers";

  private final Database database;
  private final Ledger ledger;

  @Inject
  EarlierLedgers(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  public EarlierLedger.All list(Caller caller, String team) {
    return database.call(
        caller.organisation(),
        tx ->
            new EarlierLedger.All(
                ledger.chain(tx, Access.team(tx, caller, team), CHAIN).stream()
                    .map(entry -> Json.MAPPER.treeToValue(entry.data(), EarlierLedger.class))
                    .toList()));
  }

  /** As {@code ledger export} wrote it. Without a number, the newest. */
  public Download export(Caller caller, String teamName, @Nullable Integer number) {
    List<EarlierLedger> all = list(caller, teamName).ledgers();
    int at = Objects.requireNonNullElse(number, all.size()) - 1;
    if (at < 0 || at >= all.size()) {
      throw Refusal.notFound(
          "ledger-unknown",
          "The team has no such earlier ledger.",
          "See `countersign import ledgers`.");
    }
    TeamId team =
        database.call(
            caller.organisation(),
            tx -> {
              TeamId id = Access.team(tx, caller, teamName);
              Reads.note(tx, caller, What.LEDGER_EXPORT, id, all.get(at).digest());
              return id;
            });
    return out ->
        new ChunkStream(position ->
            database.call(
                team.organisation(),
                tx ->
                    tx.first(
                        "select chunk from earlier_ledger where team_id = ? and digest = ? and position = ?",
                        row -> row.getBytes(1),
                        team.team(),
                        all.get(at).digest(),
                        position)))
            .transferTo(out);
  }

  /** Needs no lock, so that a halt does not wait for it. {@link #record} must follow. */
  static void copy(Tx tx, TeamId team, EarlierLedger earlier, Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      long size = Files.size(file);
      for (int position = 0; (long) position * FilePart.BYTES < size; position++) {
        tx.update(
            "insert into earlier_ledger (team_id, digest, position, chunk) values (?, ?, ?, ?) on conflict do nothing",
            team.team(),
            earlier.digest(),
            position,
            in.readNBytes(FilePart.BYTES));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns its number. */
  String record(LockedTeam team, Caller caller, EarlierLedger earlier) {
    team.ledger()
        .append(
            CHAIN,
            "ledger-imported",
            caller.actor(),
            Map.of(
                "key", earlier.key(),
                "size", earlier.size(),
                "root", earlier.root(),
                "digest", earlier.digest()));
    return String.valueOf(ledger.chain(team.tx(), team.id(), CHAIN).size());
  }
}
