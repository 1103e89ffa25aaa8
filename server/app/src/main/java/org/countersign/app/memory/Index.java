package org.countersign.app.memory;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.run.Conversations;
import org.countersign.app.run.Launches;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.memory.IndexTerms;
import org.countersign.core.memory.Item;
import org.countersign.core.text.Printable;

/** One team's items, and the terms that they are filed under. */
public record Index(Tx tx, TeamId team) {
  /** The migration has this number too. */
  static final int BLOCK = 1024;

  private static final int LONGEST_TEXT = 65_536;
  private static final String NONE = "0::bit(%d)".formatted(BLOCK);

  /** Whoever copies a text holds this from reading it, so that no erasure passes in between. */
  public void lock() {
    tx.lock("memory " + team.team());
  }

  /** Replaces what has the same kind and id. */
  public void put(Item item) {
    remove(item.kind(), item.id());
    add(List.of(item));
  }

  /** Leaves out those whose kind and id are there already. */
  public void addMissing(List<Item> items) {
    lock();
    Set<String> there =
        Set.copyOf(
            tx.list(
                "select name from unnest(?::text[]) wanted, lateral (select kind || id as name from memory_item where id = wanted and team_id = ? offset 0) found",
                row -> row.getString(1),
                items.stream().map(Item::id).distinct().toArray(String[]::new),
                team.team()));
    add(items.stream().filter(item -> !there.contains(item.kind().name() + item.id())).toList());
  }

  private void add(List<Item> items) {
    int first =
        tx.one(
                """
                insert into memory_count (team_id, used) values (?, ?)
                on conflict (organisation_id, team_id) do update set used = memory_count.used + excluded.used returning used
                """,
                row -> row.getInt(1),
                team.team(),
                items.size())
            - items.size();
    List<Set<String>> terms = termsOf(items);
    tx.update(
        """
        insert into memory_item (team_id, number, id, kind, item, terms)
        select ?, ? + place - 1, id, kind, item, terms
        from unnest(?::text[], ?::text[], ?::text[], ?::text[]) with ordinality given (id, kind, item, terms, place)
        """,
        team.team(),
        first,
        items.stream().map(Item::id).toArray(String[]::new),
        items.stream().map(item -> item.kind().name()).toArray(String[]::new),
        items.stream().map(Json::write).toArray(String[]::new),
        terms.stream().map(own -> String.join("\n", own)).toArray(String[]::new));
    for (int block = first / BLOCK; block * BLOCK < first + items.size(); block++) {
      Map<String, byte[]> bits = new TreeMap<>();
      for (int number = Math.max(first, block * BLOCK);
          number < Math.min(first + items.size(), (block + 1) * BLOCK);
          number++) {
        for (String term : terms.get(number - first)) {
          bits.computeIfAbsent(term, _ -> new byte[BLOCK / 8])[number % BLOCK / 8] |=
              (byte) (0x80 >> (number % 8));
        }
      }
      file(block, bits);
    }
  }

  /** A term that no item of its block has any more goes too, so that no word is left behind. */
  public void remove(Item.Kind kind, String id) {
    record Removed(int number, String terms) {}
    lock();
    tx.first(
            "delete from memory_item where team_id = ? and id = ? and kind = ? returning number, terms",
            row -> new Removed(row.getInt(1), row.getString(2)),
            team.team(),
            id,
            kind.name())
        .ifPresent(removed -> {
          String[] terms = removed.terms().split("\n", -1);
          int block = removed.number() / BLOCK;
          String rows = " where team_id = ? and term = any (?) and block = ?";
          tx.update(
              "update memory_term set items = set_bit(items, ?, 0)" + rows,
              removed.number() % BLOCK,
              team.team(),
              terms,
              block);
          tx.update(
              "delete from memory_term" + rows + " and items = " + NONE, team.team(), terms, block);
        });
  }

  /** Also takes the prompts and conversations of the tasks whose bots were given it. */
  public void erase(Item.Kind kind, String id) {
    remove(kind, id);
    for (UUID task :
        tx.list(
            "select distinct task_id from memory_given where team_id = ? and ? = any (ids)",
            row -> row.getObject(1, UUID.class),
            team.team(),
            id)) {
      Launches.erase(tx, task);
      Conversations.forget(tx, task);
    }
  }

  /** In the order of the numbers. */
  List<Item> numbered(List<Integer> numbers) {
    return tx.list(
        """
        select item from unnest(?::integer[]) with ordinality wanted (number, place),
          lateral (select item from memory_item where team_id = ? and number = wanted.number limit 1) found
        order by place
        """,
        row -> Json.read(row.getString(1), Item.class),
        numbers.toArray(Integer[]::new),
        team.team());
  }

  /** In the order of the ids. Of a task that has a receipt, only that. */
  List<Item> named(Collection<String> ids) {
    return tx.list(
        """
        select item from unnest(?::text[]) with ordinality wanted (id, place),
          lateral (select item from memory_item where id = wanted.id and team_id = ? order by kind limit 1) found
        order by place
        """,
        row -> Json.read(row.getString(1), Item.class),
        ids.toArray(String[]::new),
        team.team());
  }

  private void file(int block, Map<String, byte[]> bits) {
    tx.update(
        """
        insert into memory_term (team_id, term, block, items)
        select ?, term, ?, ('x' || items)::bit(%d) from unnest(?::text[], ?::text[]) given (term, items)
        on conflict (organisation_id, team_id, term, block) do update set items = memory_term.items | excluded.items
        """
            .formatted(BLOCK),
        team.team(),
        block,
        bits.keySet().toArray(String[]::new),
        bits.values().stream().map(HexFormat.of()::formatHex).toArray(String[]::new));
  }

  private List<Set<String>> termsOf(List<Item> items) {
    List<Set<String>> titles =
        items.stream().map(item -> IndexTerms.wordsAndParts(item.title())).toList();
    List<Set<String>> texts =
        items.stream()
            .map(item ->
                IndexTerms.wordsAndParts(
                    String.join(
                        "\n",
                        item.title(),
                        Printable.clip(item.text(), LONGEST_TEXT),
                        String.join("\n", item.paths()))))
            .toList();
    Stems stems = new Stems(tx, texts.stream().flatMap(Set::stream).collect(Collectors.toSet()));
    List<Set<String>> all = new ArrayList<>();
    for (int at = 0; at < items.size(); at++) {
      Set<String> terms = IndexTerms.factsOf(items.get(at));
      for (String word : texts.get(at)) {
        terms.addAll(stems.of(word));
        // The whole word is for a search by its beginning.
        terms.add(IndexTerms.plain(word));
      }
      titles
          .get(at)
          .forEach(word -> stems.of(word).forEach(stem -> terms.add(IndexTerms.inTitle(stem))));
      all.add(terms);
    }
    return all;
  }
}
