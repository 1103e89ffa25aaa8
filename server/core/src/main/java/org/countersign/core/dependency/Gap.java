package org.countersign.core.dependency;

import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.Sha256;
import org.countersign.core.text.Printable;

/**
 * Something about a repository's dependencies that no check can speak for.
 *
 * @param subject made printable, and still a bot's text
 * @param digest of the whole subject, since the part that is not shown may be what changes
 */
public record Gap(Reason reason, String file, String subject, String digest) {
  /** For the first two, the subject is the file's object id, so that each edit is a new gap. */
  public enum Reason implements Named {
    UNREADABLE,
    UNSUPPORTED,
    UNPINNED,
    LOCK_BEHIND,
    SOURCE,
    REGISTRY
  }

  static Gap about(Reason reason, String file, String subject) {
    return new Gap(reason, file, shown(subject), Sha256.hex(subject.strip()));
  }

  /** Without the user and the query of an address, which may be credentials. */
  private static String shown(String subject) {
    String bare =
        Printable.clip(subject.strip(), 2_000)
            .replaceAll("://[^/\\s]*@", "://")
            .replaceAll("\\?[^#\\s]+", "");
    return '"' + Printable.line(Printable.clip(bare, 200)) + '"';
  }

  /** The first of them. */
  public static List<String> sentences(List<Gap> gaps) {
    return Objection.first(gaps.stream().map(Gap::sentence).toList());
  }

  String sentence() {
    String shown = Printable.line(Printable.clip(file, 200));
    return switch (reason) {
      case UNREADABLE -> "The file %s is malformed, too large or missing.".formatted(shown);
      case UNSUPPORTED ->
          "The file %s bears on dependencies, and is of a kind that is not read.".formatted(shown);
      case UNPINNED -> "Nothing in the repository pins %s in %s.".formatted(subject, shown);
      case LOCK_BEHIND ->
          "The range %s in %s is new, but its locked version is the same."
              .formatted(subject, shown);
      case SOURCE -> "The source %s in %s is not a registry's release.".formatted(subject, shown);
      case REGISTRY ->
          "The file %s takes packages from %s, which the base did not.".formatted(shown, subject);
    };
  }
}
