package org.countersign.core.quarantine;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Bodies;
import org.countersign.core.envelope.Body;
import org.countersign.core.text.Printable;

/**
 * All that a body says. It is read off the body's members, so that none can be left unscanned or
 * unshown.
 *
 * @param parts the main text first, so that the scanner's line numbers are that text's
 */
public record Content(List<Part> parts) {
  /** More is not shown, and so cannot be applied. */
  public static final int LONGEST = 300_000;

  private static final List<String> MAIN = List.of("text", "question", "verdict");

  /** No person reads these. Whoever applies a result verifies and scans them. */
  private static final Set<String> FILES = Set.of("bundle", "evidence", "salt");

  private static final String OBJECTIVE = "Objective:";
  private static final int LONGEST_SUBJECT = 100;

  /** One member of the body. */
  public record Part(String name, String text) {}

  public static Content of(Body body) {
    return new Content(
        Bodies.write(body).properties().stream()
            .filter(member -> !FILES.contains(member.getKey()))
            .map(member ->
                new Part(
                    member.getKey(),
                    member.getValue().isString()
                        ? member.getValue().stringValue()
                        : member.getValue().toString()))
            .filter(part -> !part.text().isEmpty())
            .sorted(Comparator.comparing(part -> !MAIN.contains(part.name())))
            .toList());
  }

  /** A text as a person is shown it, with nothing left in it that only a model could read. */
  public static String shown(String text) {
    return Printable.revealed(text.replace("\r\n", "\n"));
  }

  public List<Part> shown() {
    return parts.stream()
        .map(part -> new Part(part.name(), shown(Printable.clip(part.text(), LONGEST))))
        .toList();
  }

  public String whole() {
    return parts.stream().map(Part::text).collect(Collectors.joining("\n"));
  }

  public Optional<String> part(String name) {
    return parts.stream().filter(part -> part.name().equals(name)).map(Part::text).findFirst();
  }

  /** One short line that says what it is about. */
  public String subject() {
    String text = part("name").orElseGet(this::whole);
    List<String> lines = text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    String line =
        lines.stream()
            .filter(each -> each.startsWith(OBJECTIVE))
            .map(each -> each.substring(OBJECTIVE.length()).strip())
            .findFirst()
            .orElse(lines.isEmpty() ? "" : lines.getFirst());
    return Printable.clip(shown(Printable.clip(line, LONGEST_SUBJECT)), LONGEST_SUBJECT);
  }

  public void requireReadable() {
    if (whole().length() > LONGEST) {
      throw Refusal.tooLarge(
          "content-too-long",
          "The content has more than %d characters, which is more than a person is shown."
              .formatted(LONGEST),
          "It must be sent in smaller parts.");
    }
  }
}
