package org.countersign.core.dependency;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.countersign.core.Json;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.Fetcher;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;

/** Asks the API of an ecosystem's registry, or of its mirror, for the date of a release. */
public record Registry(Ecosystem ecosystem, String address, Fetcher fetcher) {
  // npm answers with every version of the package.
  private static final Fetcher.Limits LIMITS =
      new Fetcher.Limits(256L << 20, Duration.ofSeconds(60));
  private static final Fetcher.Limits SMALL = new Fetcher.Limits(8L << 20, Duration.ofSeconds(30));

  /** The name under which an admin sets the address. */
  public static String mirrorName(Ecosystem ecosystem) {
    return "registry-" + ecosystem.word();
  }

  /** Refuses if the registry gives no whole answer. */
  public Release release(String name, String version) {
    Optional<Optional<Instant>> answer =
        switch (ecosystem) {
          case MAVEN -> fetcher.lastModified(address + pom(name, version), SMALL);
          case NPM ->
              fetcher.find(
                  address + "/" + name.replace("/", "%2f"), LIMITS, in -> published(in, version));
          case PYPI ->
              find("/pypi/%s/%s/json".formatted(name, encoded(version)), Registry::newestFile);
          case GO ->
              find(
                  "/%s/@v/%s.info".formatted(lowered(name), lowered(version)),
                  root -> time(root.path("Time")));
          case CARGO ->
              find(
                  "/api/v1/crates/%s/%s".formatted(name, encoded(version)),
                  root -> time(root.at("/version/created_at")));
        };
    return answer
        .map(time -> time.<Release>map(Release.Dated::new).orElseGet(this::undated))
        .orElseGet(Release.Absent::new);
  }

  private Release undated() {
    // npm's answer lists the versions that there are.
    return ecosystem == Ecosystem.NPM
        ? new Release.Absent()
        : new Release.Unknown("The %s registry's answer has no date.".formatted(ecosystem.title()));
  }

  private Optional<Optional<Instant>> find(
      String path, Function<JsonNode, Optional<Instant>> date) {
    return fetcher.find(
        address + path, SMALL, in -> date.apply(Json.MAPPER.readTree(in.readAllBytes())));
  }

  private static String pom(String name, String version) {
    String artifact = name.substring(name.indexOf(':') + 1);
    String group = name.substring(0, name.indexOf(':')).replace('.', '/');
    return "/%s/%s/%s/%s-%s.pom".formatted(group, artifact, version, artifact, version);
  }

  private static Optional<Instant> published(InputStream in, String version) {
    Optional<Instant> found = Optional.empty();
    try (JsonParser parser =
        Json.MAPPER.reader().without(StreamReadFeature.AUTO_CLOSE_SOURCE).createParser(in)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IllegalArgumentException("Not an object.");
      }
      for (String member = parser.nextName(); member != null; member = parser.nextName()) {
        if (parser.nextToken() == JsonToken.START_OBJECT && member.equals("time")) {
          for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            if (parser.nextToken() == JsonToken.VALUE_STRING && key.equals(version)) {
              found = Optional.of(OffsetDateTime.parse(parser.getString()).toInstant());
            }
            parser.skipChildren();
          }
        }
        parser.skipChildren();
      }
    }
    return found;
  }

  /** A file can be added to a release long after it came out. */
  private static Optional<Instant> newestFile(JsonNode release) {
    return release
        .path("urls")
        .valueStream()
        .flatMap(file -> time(file.path("upload_time_iso_8601")).stream())
        .max(Comparator.naturalOrder());
  }

  /** Go writes the year 1 where it knows no time. */
  private static Optional<Instant> time(JsonNode text) {
    return text.stringValueOpt()
        .map(each -> OffsetDateTime.parse(each).toInstant())
        .filter(Instant.EPOCH::isBefore);
  }

  /** Go's proxy protocol writes a capital as "!" and its small letter. */
  private static String lowered(String text) {
    return text.replaceAll("[A-Z]", "!$0").toLowerCase(Locale.ROOT);
  }

  private static String encoded(String version) {
    return URLEncoder.encode(version, UTF_8);
  }
}
