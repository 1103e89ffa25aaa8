package org.countersign.core.browse;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.core.ledger.Chains;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * One entry, with its texts and people's names. One that is not what the server signed has a {@code
 * problem}, no time, and nothing else of what its row claims.
 */
public record EntryView(
    long index,
    @Nullable Instant time,
    String kind,
    String actor,
    String actorName,
    String chain,
    List<Member> data,
    @Nullable String problem) {
  private static final int GIST_OF_VALUE = 60;
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");
  private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  /** {@code text} tells an erasable text, which stands in place of its digest, from a value. */
  public record Member(String name, String value, boolean text) {}

  public static EntryView altered(long index, String problem) {
    return new EntryView(index, null, "", "", "", "", List.of(), problem);
  }

  /** The task whose chain it is in. */
  public Optional<String> task() {
    String prefix = Chains.task("");
    return Optional.of(chain)
        .filter(c -> c.startsWith(prefix))
        .map(c -> c.substring(prefix.length()));
  }

  /** One line for a list: the texts first, then the values, and last those that are only ids. */
  public String gist(int length) {
    if (problem != null) {
      return problem;
    }
    return Printable.clip(
        data.stream()
            .filter(member -> !member.value().isBlank())
            .sorted(
                Comparator.comparing((Member member) -> !member.text())
                    .thenComparing(EntryView::isId))
            .map(member -> member.name() + ": " + gist(member))
            .collect(Collectors.joining(" · ")),
        length);
  }

  private static String gist(Member member) {
    return isId(member)
        ? member.value().substring(0, 8)
        : Printable.clip(
            member.value().strip().replaceAll("\\s+", " "),
            GIST_OF_VALUE * (member.text() ? 2 : 1));
  }

  private static boolean isId(Member member) {
    return DIGEST.matcher(member.value()).matches() || UUID.matcher(member.value()).matches();
  }
}
