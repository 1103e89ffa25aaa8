package org.countersign.core.egress;

import static java.util.stream.Collectors.joining;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/**
 * The internal services and local folders that the operator permits. Each is exact: no wildcard, no
 * range, and no folder below another.
 *
 * @param services {@code host:port}. A host alone is that of an operator's {@code network} list: it
 *     may be left to the company's proxy to resolve, and a name then permits no private address.
 * @param folders absolute paths on the server
 */
public record Permits(List<String> services, List<String> folders) {
  public static final Permits NONE = new Permits(List.of(), List.of());

  private static final int LONGEST = 1000;

  public Permits {
    services = services.stream().distinct().sorted().toList();
    folders = folders.stream().distinct().sorted().toList();
  }

  /** Of these folders and host patterns, the exact ones. */
  public static Permits of(List<String> entries) {
    return new Permits(
        entries.stream()
            .filter(entry -> !isFolder(entry))
            .map(HostPattern::parse)
            .filter(HostPattern::isExact)
            .map(HostPattern::toString)
            .toList(),
        entries.stream().filter(Permits::isFolder).toList());
  }

  /**
   * What a person typed, in the one spelling that is kept.
   *
   * @throws Refusal unless it is a folder or one exact host
   */
  public static String entry(String typed) {
    String text = typed.strip();
    if (text.length() > LONGEST || !Printable.line(text).equals(text)) {
      throw bad("A permit is one line of at most %d characters.".formatted(LONGEST));
    }
    if (isFolder(text)) {
      try {
        return Path.of(text).normalize().toString();
      } catch (InvalidPathException e) {
        throw bad("%s is not a path that this system can spell.".formatted(Printable.quoted(text)));
      }
    }
    if (text.isEmpty() || text.contains("/")) {
      // A URL may hold a password, so it is not quoted.
      throw bad("A permit is not a URL, a range or a relative path.");
    }
    HostPattern pattern = HostPattern.parse(text);
    if (!pattern.isExact()) {
      throw bad(
          "%s is a wildcard, or an address in an unusual spelling."
              .formatted(Printable.quoted(text)));
    }
    return pattern.toString();
  }

  /** The same, for a new permit: a service needs its port. */
  public static String newEntry(String typed) {
    String entry = entry(typed);
    if (!isFolder(entry) && !HostPattern.parse(entry).hasPort()) {
      throw bad("%s has no port.".formatted(Printable.quoted(entry)));
    }
    return entry;
  }

  public static boolean isFolder(String entry) {
    return entry.startsWith("/");
  }

  public List<String> entries() {
    return Stream.concat(services.stream(), folders.stream()).toList();
  }

  /** Whether the service may be reached at an internal address. */
  public boolean covers(Target target) {
    return patterns().stream().anyMatch(permit -> permit.matches(target) && permit.isService());
  }

  /** Whether the entry shows by itself that it leads inside, and is not permitted. */
  public boolean lacks(String entry) {
    if (isFolder(entry)) {
      return !folders.contains(entry);
    }
    HostPattern pattern = HostPattern.parse(entry);
    return EgressRules.kindByName(pattern.host()) != AddressKind.PUBLIC
        && !(pattern.isExact()
            && pattern.ports().stream().allMatch(port -> covers(new Target(pattern.host(), port))));
  }

  /** Refuses what {@link #lacks} a permit. */
  public void require(List<String> entries) {
    List<String> lacking = entries.stream().filter(this::lacks).distinct().toList();
    if (!lacking.isEmpty()) {
      throw Refusal.refused(
          "not-permitted",
          "The team file names internal addresses or folders of the server that the operator has not permitted: %s."
              .formatted(lacking.stream().limit(10).map(Printable::quoted).collect(joining(", "))),
          "Ask the operator to permit each with `countersign permit add`, or take it out.");
    }
  }

  List<HostPattern> patterns() {
    return services.stream().map(HostPattern::parse).toList();
  }

  private static Refusal bad(String reason) {
    return Refusal.badInput(
        "bad-permit",
        reason,
        "Name one service with its port, as nexus.corp.example:443, or one folder, as /opt/jdk.");
  }
}
