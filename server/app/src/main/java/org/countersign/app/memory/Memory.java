package org.countersign.app.memory;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.IndexTerms;
import org.countersign.core.memory.Item;
import org.countersign.core.records.Read.What;
import org.countersign.core.text.Printable;

/** Searches a team's memory, and says what is linked in it. */
@Service
public final class Memory {
  public static final int MOST_HITS = 100;
  public static final int FURTHEST = 1000;

  private final Database database;

  @Inject
  public Memory(Database database) {
    this.database = database;
  }

  /** An empty {@code kind} is any. */
  public Hit.Found search(
      Caller caller, String team, String words, String kind, int skip, int limit) {
    return search(caller, team, words, kind, skip, limit, Audience.PEOPLE);
  }

  Hit.Found search(
      Caller caller,
      String teamName,
      String words,
      String kind,
      int skip,
      int limit,
      Audience audience) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          if (limit < 1 || limit > MOST_HITS || skip < 0 || skip > FURTHEST) {
            throw Refusal.badInput(
                "bad-search",
                "A search gives 1 to %d results at a time, and skips at most %d."
                    .formatted(MOST_HITS, FURTHEST),
                "Add a word, to find fewer.");
          }
          Hit.Found found =
              new WordSearch(
                      new Index(tx, team), kind.isBlank() ? audience : audience.only(kindOf(kind)))
                  .find(words, skip, limit);
          Reads.note(tx, caller, What.MEMORY, team, "");
          return found;
        });
  }

  /** Nothing is linked to what is retired or erased, or has not been indexed yet. */
  public Hit.Links links(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          List<String> ids = IndexTerms.ids(id);
          if (ids.size() != 1 || !ids.getFirst().equalsIgnoreCase(id.strip())) {
            throw Refusal.badInput(
                "bad-id",
                "%s is not the id of a task, a page or a decision.".formatted(Printable.quoted(id)),
                "Give one such as T-3 or K-2.");
          }
          Index index = new Index(tx, team);
          Reads.note(tx, caller, What.MEMORY, team, "");
          return index.named(ids).stream()
              .findFirst()
              .map(item ->
                  new Graph(index)
                      .around(
                          item,
                          item.kind() == Item.Kind.TASK || item.kind() == Item.Kind.RECEIPT
                              ? Extracts.givenTo(index, item.id())
                              : List.of()))
              .orElse(Hit.Links.NONE);
        });
  }

  private static Item.Kind kindOf(String word) {
    return Named.parse(Item.Kind.class, word.strip())
        .orElseThrow(() ->
            Refusal.badInput(
                "bad-search",
                "%s is no kind of what a team remembers.".formatted(Printable.quoted(word)),
                "The kinds are page, decision, receipt and task."));
  }
}
