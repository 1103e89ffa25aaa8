package org.countersign.core.threat;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * What is known against one package. A version is affected if it is listed or lies in a range.
 *
 * @param summary one sanitised line, and still somebody else's text
 * @param score the CVSS base score
 * @param malicious whether the package itself is malware
 * @param exploited whether CISA's KEV lists it
 * @param epss the likelihood of an exploit within 30 days, from 0 to 1
 * @param firstSeen when a snapshot of this organisation first had it
 */
public record Advisory(
    String id,
    List<String> aliases,
    PackageName affects,
    String summary,
    List<Range> ranges,
    List<String> versions,
    Severity severity,
    @Nullable Double score,
    boolean malicious,
    boolean exploited,
    @Nullable Double epss,
    @Nullable Instant published,
    Instant firstSeen) {

  /** In rising order, except that an unknown one may be any. */
  public enum Severity implements Named {
    UNKNOWN,
    LOW,
    MEDIUM,
    HIGH,
    CRITICAL;

    public static Severity of(double score) {
      return score >= 9 ? CRITICAL : score >= 7 ? HIGH : score >= 4 ? MEDIUM : LOW;
    }
  }

  /** As OSV has it, so the events may be in any order. Ranges of git commits are left out. */
  public record Range(Type type, List<Event> events) {
    /** Whose order of versions holds. */
    public enum Type implements Named {
      SEMVER,
      ECOSYSTEM
    }
  }

  /** The version {@code 0} is introduced before all others, and the limit {@code *} is none. */
  public record Event(Kind kind, String version) {
    /** What happens at the version. */
    public enum Kind implements Named {
      INTRODUCED,
      FIXED,
      LAST_AFFECTED,
      LIMIT
    }
  }
}
