package org.countersign.core.sandbox;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.brief.PathRules;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * Something that is asked for above a ceiling.
 *
 * @param key the ceiling's key under which it was asked for
 */
public record Excess(String key, String what, Ceilings.Owner owner) {
  /**
   * The first thing that a lower ceiling allows and a higher one does not.
   *
   * @param known what the names of services stand for
   */
  public static Optional<Excess> ofCeiling(
      Ceiling asked, Ceilings above, List<NamedService> known) {
    return above.levels().stream()
        .flatMap(level -> new Search(level).in(asked, known).stream())
        .findFirst();
  }

  /** The same for what a bot asks for, of which the profile exclusive leaves it only paths. */
  public static Optional<Excess> ofBot(Ceiling asked, Ceilings above, List<NamedService> known) {
    Ceilings exclusive = Ceilings.NONE;
    for (Ceilings.Level level : above.levels()) {
      if (level.ceiling().profile() == Profile.EXCLUSIVE) {
        exclusive = exclusive.and(level.owner(), Ceiling.MODEL_ONLY);
      }
    }
    Optional<Excess> beyondProfile =
        ofCeiling(asked, exclusive, known)
            .map(found ->
                new Excess(
                    found.key, found.what + ", and so for the profile confined", found.owner));
    return ofCeiling(asked, above, known).or(() -> beyondProfile);
  }

  /** {@code who} starts a sentence after the place, as "the bot coder" does. */
  public Refusal refusal(String who) {
    return Refusal.badInput(
        "above-ceiling",
        "%s asks for %s, which %s does not allow.".formatted(who, what, owner.ceiling()),
        "Ask for less, or have that ceiling raised. `countersign ceiling show` prints the organisation's.");
  }

  private static final class Search {
    private final Ceilings.Level level;
    private final List<Excess> found = new ArrayList<>();

    Search(Ceilings.Level level) {
      this.level = level;
    }

    List<Excess> in(Ceiling asked, List<NamedService> known) {
      Ceiling most = level.ceiling();
      note(
          asked.profile() == Profile.CONFINED && most.profile() == Profile.EXCLUSIVE,
          "profile",
          "the profile confined");
      for (String host : Objects.requireNonNullElse(asked.network(), List.<String>of())) {
        note(!most.admitsHost(host), "network", "the host " + host);
      }
      for (String entry : Objects.requireNonNullElse(asked.services(), List.<String>of())) {
        List<NamedService> meant =
            known.stream()
                .filter(each -> each.name().equalsIgnoreCase(entry) || each.address().equals(entry))
                .toList();
        note(
            meant.isEmpty()
                ? Ceiling.isAddress(entry) && !most.admitsServiceAt(entry)
                : !meant.stream().allMatch(most::admits),
            "services",
            "the service " + entry);
      }
      note(
          Boolean.TRUE.equals(asked.webSearch()) && Boolean.FALSE.equals(most.webSearch()),
          "web_search",
          "web search");
      paths("read", asked.read(), most.read());
      paths("write", asked.write(), most.write());
      paths("write", asked.write(), most.read());
      Long size = asked.storage();
      Long largest = most.storage();
      if (size != null && largest != null) {
        note(
            size > largest,
            "storage",
            largest == 0 ? "kept storage" : "more kept storage than " + Sizes.exact(largest));
      }
      return found;
    }

    private void paths(String key, @Nullable PathRules asked, @Nullable PathRules most) {
      if (asked == null) {
        return;
      }
      PathRules denied = level.ceiling().denyRead();
      Stream.concat(
              most == null ? Stream.empty() : most.uncovered(asked).stream(),
              denied == null ? Stream.empty() : denied.coveredWithFolders(asked).stream())
          .forEach(
              glob -> note(true, key, "leave to %s %s".formatted(key, Printable.quoted(glob))));
    }

    private void note(boolean exceeds, String key, String what) {
      if (exceeds) {
        found.add(new Excess(key, what, level.owner()));
      }
    }
  }
}
