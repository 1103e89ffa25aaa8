package org.countersign.app.audit;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Tx;

/** What the organisation's people are called. Entries hold only their ids. */
public record Names(Map<String, String> byActor) {
  public static Names read(Tx tx) {
    return new Names(
        tx
            .list(
                "select id, name from person",
                row ->
                    Map.entry(
                        new Caller(tx.organisation(), row.getObject(1, UUID.class)).actor(),
                        row.getString(2)))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  public String ofActor(String actor) {
    return byActor.getOrDefault(actor, actor.replaceFirst("^bot:", ""));
  }

  /** The name, if the value stands for a person. */
  public String ofValue(String value) {
    return byActor.getOrDefault(value, value);
  }

  /** The actors that someone may mean by this. */
  List<String> actorsCalled(String typed) {
    String lower = typed.toLowerCase(Locale.ROOT);
    return Stream.concat(
            Stream.of(typed, lower, "bot:" + typed, "bot:" + lower),
            byActor.entrySet().stream()
                .filter(person -> person.getValue().toLowerCase(Locale.ROOT).contains(lower))
                .map(Map.Entry::getKey))
        .distinct()
        .toList();
  }
}
