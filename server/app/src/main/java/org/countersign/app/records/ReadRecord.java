package org.countersign.app.records;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.audit.Download;
import org.countersign.app.audit.Names;
import org.countersign.app.audit.Spreadsheet;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.records.Read;
import org.countersign.core.records.Read.ReadPage;
import org.countersign.core.records.Read.What;
import org.countersign.core.records.ReadSearch;

/** Searches and exports the record of who read what. */
@Service
public final class ReadRecord {
  private static final int LARGEST_PAGE = 1000;
  private static final Pattern CURSOR =
      Pattern.compile("([0-9]{1,17})_([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})");

  private record Line(Read read, String cursor) {}

  private final Database database;

  @Inject
  ReadRecord(Database database) {
    this.database = database;
  }

  public void requireReader(Caller caller) {
    database.run(caller.organisation(), tx -> Overseers.require(tx, caller));
  }

  /** {@code after} is empty, or the {@code next} of the page before. */
  public ReadPage list(Caller caller, ReadSearch search, String after, int limit) {
    return database.call(
        caller.organisation(),
        tx -> {
          Overseers.require(tx, caller);
          Reads.note(tx, caller, What.READ_RECORD, null, "");
          return page(tx, search, after, Math.clamp(limit, 1, LARGEST_PAGE));
        });
  }

  /** Each page has its own transaction, so that a slow reader holds no connection. */
  public Download csv(Caller caller, ReadSearch search, Spreadsheet.Separator separator) {
    database.run(
        caller.organisation(),
        tx -> {
          Overseers.require(tx, caller);
          Reads.note(tx, caller, What.READ_RECORD_CSV, null, "");
        });
    return out -> {
      Spreadsheet sheet = new Spreadsheet(out, separator);
      sheet.row(
          Stream.of("time_utc", "person", "person_id", "via", "what", "team", "subject", "detail"));
      for (String after = ""; after != null; ) {
        ReadPage page = page(caller.organisation(), search, after);
        for (Read read : page.reads()) {
          sheet.row(
              Stream.of(
                  read.at(),
                  read.name(),
                  read.person().toString(),
                  read.via().word(),
                  read.what().word(),
                  Objects.requireNonNullElse(read.team(), ""),
                  read.subject(),
                  read.detail()));
        }
        after = page.next();
      }
      sheet.flush();
    };
  }

  /** Asks for no right. */
  ReadPage page(UUID organisation, ReadSearch search, String after) {
    return database.call(organisation, tx -> page(tx, search, after, LARGEST_PAGE));
  }

  private static ReadPage page(Tx tx, ReadSearch search, String after, int size) {
    Names names = Names.read(tx);
    StringBuilder where = new StringBuilder("at between ? and ?");
    List<Object> values =
        new ArrayList<>(List.of(search.earliest(), search.latest().truncatedTo(ChronoUnit.MICROS)));
    if (!after.isEmpty()) {
      Matcher cursor = CURSOR.matcher(after);
      if (!cursor.matches()) {
        throw Refusal.badInput(
            "bad-request", "That is not a cursor.", "Give `after` the `next` of the page before.");
      }
      where.append(" and (at, id) < (?, ?)");
      values.add(Instant.EPOCH.plus(Long.parseLong(cursor.group(1)), ChronoUnit.MICROS));
      values.add(UUID.fromString(cursor.group(2)));
    }
    if (!search.what().isEmpty()) {
      where.append(" and what = any (?)");
      values.add(search.kinds().stream().map(What::name).toArray(String[]::new));
    }
    if (!search.person().isEmpty()) {
      where.append(" and person_id = any (?::uuid[])");
      values.add(people(names, search.person()).map(UUID::toString).toArray(String[]::new));
    }
    if (!search.team().isEmpty()) {
      where.append(" and team_id = (select id from team where lower(name) = lower(?))");
      values.add(search.team());
    }
    if (!search.subject().isEmpty()) {
      String subject = search.subject();
      where.append(" and subject = any (?)");
      values.add(
          Stream.concat(
                  Stream.of(subject, subject.toUpperCase(Locale.ROOT)),
                  people(names, subject).map(id -> new Caller(tx.organisation(), id).actor()))
              .toArray(String[]::new));
    }
    values.add(size + 1);
    List<Line> lines =
        tx.list(
            """
            select at, id, person_id, via, what, (select name from team where id = team_id), subject, detail
            from read_record where %s order by at desc, id desc limit ?
            """
                .formatted(where),
            row -> line(tx, names, row),
            values.toArray());
    return new ReadPage(
        lines.stream().limit(size).map(Line::read).toList(),
        lines.size() > size ? lines.get(size - 1).cursor() : null);
  }

  private static Stream<UUID> people(Names names, String typed) {
    return names.byActor().keySet().stream()
        .filter(actor ->
            actor.endsWith(":" + typed)
                || names
                    .ofActor(actor)
                    .toLowerCase(Locale.ROOT)
                    .contains(typed.toLowerCase(Locale.ROOT)))
        .flatMap(actor -> People.idOf(actor).stream());
  }

  private static Line line(Tx tx, Names names, ResultSet row) throws SQLException {
    Instant at = row.getObject(1, OffsetDateTime.class).toInstant();
    UUID person = row.getObject(3, UUID.class);
    What what = What.valueOf(row.getString(5));
    return new Line(
        new Read(
            at,
            person,
            names.ofActor(new Caller(tx.organisation(), person).actor()),
            Read.Via.valueOf(row.getString(4)),
            what,
            what.isExport(),
            row.getString(6),
            names.ofValue(row.getString(7)),
            row.getString(8)),
        ChronoUnit.MICROS.between(Instant.EPOCH, at) + "_" + row.getString(2));
  }
}
