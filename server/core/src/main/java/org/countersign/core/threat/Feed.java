package org.countersign.core.threat;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** What is fetched in one go, and has a snapshot of its own. The slow ones come last. */
public enum Feed implements Named {
  KEV("CISA KEV", Source.KEV, null),
  OSV_MAVEN("OSV Maven", Source.OSV, Ecosystem.MAVEN),
  OSV_NPM("OSV npm", Source.OSV, Ecosystem.NPM),
  OSV_PYPI("OSV PyPI", Source.OSV, Ecosystem.PYPI),
  OSV_GO("OSV Go", Source.OSV, Ecosystem.GO),
  OSV_CARGO("OSV Cargo", Source.OSV, Ecosystem.CARGO),
  EPSS("EPSS", Source.EPSS, null),
  OWASP_LLM("OWASP LLM Top 10", Source.OWASP, null),
  CVE("CVE", Source.CVE, null),
  NVD("NVD", Source.NVD, null);

  private final String title;
  private final Source source;
  private final @Nullable Ecosystem ecosystem;

  Feed(String title, Source source, @Nullable Ecosystem ecosystem) {
    this.title = title;
    this.source = source;
    this.ecosystem = ecosystem;
  }

  public static Feed of(Ecosystem ecosystem) {
    return Stream.of(values())
        .filter(feed -> feed.ecosystem == ecosystem)
        .findFirst()
        .orElseThrow();
  }

  public String title() {
    return title;
  }

  public Source source() {
    return source;
  }

  public @Nullable Ecosystem ecosystem() {
    return ecosystem;
  }

  /** Whether the check of dependencies rests on it. The others add to what it shows. */
  public boolean isEssential() {
    return this == KEV || ecosystem != null;
  }

  /** What is lost while it has no usable snapshot. */
  public String affected() {
    return switch (this) {
      case KEV -> "No new dependency can be checked for known exploits.";
      case EPSS -> "Advisories lack their likelihood of an exploit.";
      case OWASP_LLM -> "The security bot lacks the list of risks to language models.";
      case CVE, NVD -> "An advisory without a rating of its own may stay unrated.";
      case OSV_MAVEN, OSV_NPM, OSV_PYPI, OSV_GO, OSV_CARGO -> affected(List.of(this));
    };
  }

  /** The same for several essential ones. */
  public static String affected(List<Feed> feeds) {
    return feeds.contains(KEV)
        ? KEV.affected()
        : "New %s dependencies cannot be checked."
            .formatted(
                feeds.stream()
                    .map(feed -> Objects.requireNonNull(feed.ecosystem).title())
                    .collect(Collectors.joining(", ")));
  }
}
