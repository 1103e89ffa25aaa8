package org.countersign.app.memory;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView.Change;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** A page's versions, which are the entries of its chain. They count from 1. */
record PageHistory(String id, List<RecordedEntry> versions) {
  static final String PREFIX = "K-";
  private static final String CHAIN = "page:";
  private static final String KIND = "page-";

  static PageHistory of(String id, List<RecordedEntry> chain) {
    return new PageHistory(
        id, chain.stream().filter(entry -> entry.kind().startsWith(KIND)).toList());
  }

  static String chain(String id) {
    return CHAIN + id;
  }

  static Optional<String> idOf(String chain) {
    return Optional.of(chain)
        .filter(name -> name.startsWith(CHAIN))
        .map(name -> name.substring(CHAIN.length()));
  }

  /** The version that counts. */
  int current() {
    int version = versions.size();
    while (change(version) == Change.COLLIDED || change(version) == Change.RETIRED) {
      version--;
    }
    return version;
  }

  boolean isRetired() {
    return IntStream.rangeClosed(current(), versions.size())
        .anyMatch(version -> change(version) == Change.RETIRED);
  }

  /** Null if it has been erased. */
  @Nullable PageText content(int version) {
    if (change(version) == Change.RETIRED) {
      return content(version - 1);
    }
    Map<String, String> texts = entry(version).texts();
    return texts.isEmpty()
        ? null
        : new PageText(
            texts.getOrDefault("title", ""),
            texts.getOrDefault("text", ""),
            dataClass(version),
            texts.getOrDefault("paths", "").lines().toList());
  }

  DataClass dataClass(int version) {
    return Named.parse(DataClass.class, entry(version).data().path("data_class").asString())
        .orElseThrow();
  }

  Change change(int version) {
    return Named.parse(Change.class, entry(version).kind().substring(KIND.length())).orElseThrow();
  }

  RecordedEntry entry(int version) {
    if (version < 1 || version > versions.size()) {
      throw Refusal.notFound(
          "version-unknown",
          "The page %s has no version %d.".formatted(id, version),
          "`countersign page history` lists its versions.");
    }
    return versions.get(version - 1);
  }

  /** The task whose bot proposed it. */
  @Nullable String origin() {
    return versions.getFirst().data().path("task").stringValue(null);
  }

  /** The one who sent it, if it is not the team's own. */
  @Nullable String peer() {
    return versions.getFirst().data().path("peer").stringValue(null);
  }

  PageHistory append(
      LockedTeam team,
      String actor,
      Change change,
      @Nullable PageText content,
      Map<String, ?> more) {
    Map<String, Object> data = new HashMap<>(more);
    data.putAll(Map.of("page", id, "version", versions.size() + 1));
    Map<String, String> texts = Map.of();
    if (content != null) {
      data.put("data_class", content.dataClass().word());
      texts =
          Map.of(
              "title",
              content.title(),
              "text",
              content.text(),
              "paths",
              String.join("\n", content.paths()));
    }
    RecordedEntry entry = team.ledger().append(chain(id), KIND + change.word(), actor, data, texts);
    return new PageHistory(id, Stream.concat(versions.stream(), Stream.of(entry)).toList());
  }
}
