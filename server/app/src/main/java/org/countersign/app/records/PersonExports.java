package org.countersign.app.records;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.audit.Download;
import org.countersign.app.audit.PersonEntries;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.browse.EntryView;
import org.countersign.core.records.Read.ReadPage;
import org.countersign.core.records.Read.What;
import org.countersign.core.records.ReadSearch;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;

/** All that an organisation holds about one person, for them, an admin or an auditor. */
@Service
public final class PersonExports {
  private record Ledger(TeamId team, String name, boolean readable) {}

  /** An entry of a team that the caller may not read. */
  private record Outline(long index, @Nullable Instant time, String kind) {}

  private record Head(UUID person, Map<String, Object> members, List<Ledger> ledgers) {}

  private final Database database;
  private final PersonEntries entries;
  private final ReadRecord reads;
  private final Clock clock;

  @Inject
  PersonExports(Database database, PersonEntries entries, ReadRecord reads, Clock clock) {
    this.database = database;
    this.entries = entries;
    this.reads = reads;
    this.clock = clock;
  }

  public Download of(Caller caller, String nameOrId) {
    Head head = database.call(caller.organisation(), tx -> head(tx, caller, nameOrId));
    return out -> {
      try (JsonGenerator json =
          Json.MAPPER
              .writerWithDefaultPrettyPrinter()
              .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
              // A file that was cut short must not look whole.
              .without(StreamWriteFeature.AUTO_CLOSE_CONTENT)
              .createGenerator(out)) {
        json.writeStartObject();
        head.members().forEach(json::writePOJOProperty);
        json.writeArrayPropertyStart("ledgers");
        head.ledgers().forEach(ledger -> write(json, ledger, head.person()));
        json.writeEndArray();
        writeReads(json, caller.organisation(), head.person());
        json.writeEndObject();
        json.writeRaw('\n');
      }
    };
  }

  private Head head(Tx tx, Caller caller, String nameOrId) {
    Overseers.requireAllTeams(caller);
    People.Person person = People.named(tx, nameOrId);
    if (!person.id().equals(caller.person())) {
      Overseers.require(tx, caller);
    }
    Reads.note(
        tx, caller, What.PERSON_EXPORT, null, new Caller(tx.organisation(), person.id()).actor());
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("format", "countersign-person/1");
    members.put("exported_at", clock.instant());
    members.put("organisation", tx.one("select name from organisation", row -> row.getString(1)));
    members.put("person", person);
    members.putAll(PersonalData.of(tx, person.id()));
    List<TeamId> readable = Access.readable(tx, caller);
    return new Head(
        person.id(),
        members,
        Access.all(tx).stream()
            .map(team -> new Ledger(team, Access.row(tx, team).name(), readable.contains(team)))
            .toList());
  }

  /** An export is no way into a team: its content goes only to those who may read it anyway. */
  private void write(JsonGenerator json, Ledger ledger, UUID person) {
    boolean[] started = {false};
    entries.each(
        ledger.team(),
        new Caller(ledger.team().organisation(), person).actor(),
        entry -> {
          if (!started[0]) {
            started[0] = true;
            json.writeStartObject()
                .writeStringProperty("team", ledger.name())
                .writeBooleanProperty("content_withheld", !ledger.readable())
                .writeArrayPropertyStart("entries");
          }
          json.writePOJO(ledger.readable() ? entry : outline(entry));
        });
    if (started[0]) {
      json.writeEndArray().writeEndObject();
    }
  }

  private static Outline outline(EntryView entry) {
    return new Outline(entry.index(), entry.time(), entry.kind());
  }

  private void writeReads(JsonGenerator json, UUID organisation, UUID person) {
    ReadSearch theirs = new ReadSearch(person.toString(), "", "", "", "", "");
    json.writeArrayPropertyStart("reads");
    for (String after = ""; after != null; ) {
      ReadPage page = reads.page(organisation, theirs, after);
      page.reads().stream().filter(read -> read.person().equals(person)).forEach(json::writePOJO);
      after = page.next();
    }
    json.writeEndArray();
  }
}
