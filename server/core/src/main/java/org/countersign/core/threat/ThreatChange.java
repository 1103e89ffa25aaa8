package org.countersign.core.threat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.dependency.Registry;
import org.countersign.core.egress.Target;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * What an admin wants changed. What is absent stays as it is.
 *
 * @param mirrors by name; an empty address takes one away
 * @param trust keys to add to the trusted ones
 */
public record ThreatChange(
    ThreatSettings.@Nullable Mode mode,
    @Nullable List<Feed> without,
    @Nullable Map<String, String> mirrors,
    @Nullable List<String> trust,
    @Nullable List<String> distrust) {
  private static final int MOST_KEYS = 20;
  private static final int LONGEST_ADDRESS = 500;

  /**
   * The names that may have a mirror: each source, and each registry that is asked for release
   * dates.
   */
  private static final List<String> MIRRORS =
      Stream.concat(
              Stream.of(Source.values()).map(Source::word),
              Stream.of(Ecosystem.values()).map(Registry::mirrorName))
          .toList();

  public static ThreatChange of(ThreatSettings.Mode mode) {
    return new ThreatChange(mode, null, null, null, null);
  }

  public static ThreatChange ofMirrors(Map<String, String> mirrors) {
    return new ThreatChange(null, null, mirrors, null, null);
  }

  public static ThreatChange ofKeys(List<String> trust, List<String> distrust) {
    return new ThreatChange(null, null, null, trust, distrust);
  }

  public ThreatSettings applyTo(ThreatSettings before) {
    List<Feed> leftOut = Objects.requireNonNullElse(without, before.without());
    leftOut.stream()
        .filter(Feed::isEssential)
        .findFirst()
        .ifPresent(feed -> {
          throw bad(
              "%s cannot be left out, since the check of dependencies rests on it."
                  .formatted(feed.title()),
              "Only epss, nvd, cve and owasp-llm can.");
        });
    return new ThreatSettings(
        Objects.requireNonNullElse(mode, before.mode()),
        leftOut,
        mirrors(before.mirrors()),
        keys(before.trustedKeys()));
  }

  private Map<String, String> mirrors(Map<String, String> before) {
    Map<String, String> after = new HashMap<>(before);
    Objects.requireNonNullElse(mirrors, Map.<String, String>of())
        .forEach((name, typed) -> {
          if (!MIRRORS.contains(name)) {
            throw bad(
                "%s is not one of: %s."
                    .formatted(
                        Printable.quoted(name),
                        MIRRORS.stream().sorted().collect(Collectors.joining(", "))),
                "Check the name.");
          }
          if (typed.isBlank()) {
            after.remove(name);
          } else {
            after.put(name, address(typed.strip()));
          }
        });
    return after;
  }

  /** It is not quoted, since it may hold a password. */
  private static String address(String typed) {
    if (typed.length() > LONGEST_ADDRESS
        || Target.ofUrl(typed).isEmpty()
        || !typed.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%+-]*)?")) {
      throw bad(
          "A mirror's address is an http or https URL without a password or a query.",
          "Write it as in https://mirror.example.org/osv.");
    }
    return typed.replaceFirst("/+$", "");
  }

  private List<String> keys(List<String> before) {
    List<String> keys = new ArrayList<>(before);
    for (String typed : Objects.requireNonNullElse(distrust, List.<String>of())) {
      if (!keys.removeIf(
          key -> key.equals(typed.strip()) || VerifierKey.parse(key).id().equals(typed.strip()))) {
        throw Refusal.notFound(
            "key-unknown",
            "%s is not a trusted key.".formatted(Printable.quoted(typed)),
            "Give the whole key, or its id.");
      }
    }
    Objects.requireNonNullElse(trust, List.<String>of()).forEach(typed -> keys.add(key(typed)));
    if (keys.stream().distinct().count() > MOST_KEYS) {
      throw bad("At most %d keys can be trusted.".formatted(MOST_KEYS), "Remove one first.");
    }
    return keys;
  }

  private static String key(String typed) {
    try {
      return VerifierKey.parse(typed).toString();
    } catch (Refusal unreadable) {
      throw Refusal.badInput(
          unreadable.code(),
          unreadable.reason(),
          "Use the one line that `countersign threats key` prints.");
    }
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-value", reason, remedy);
  }
}
