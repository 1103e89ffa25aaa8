package org.countersign.core.render;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;
import tools.jackson.core.JacksonException;

/**
 * What the last rendering wrote. It lies in the repository, so it permits nothing.
 *
 * @param empty the files and folders that were there and empty, which are to stay when we leave
 */
public record Baseline(
    String format,
    Rendering.Stamp stamp,
    RenderScope scope,
    SortedMap<String, Written> files,
    SortedSet<String> empty) {
  public static final String PATH = ".countersign/render.json";
  static final String FORMAT = "countersign-render/1";

  /**
   * Our part of one file.
   *
   * @param regions the start of each one's digest, by its name
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Written(SortedMap<String, String> regions, List<JsonSetting> settings) {
    static final Written NOTHING = new Written(new TreeMap<>(), List.of());

    public Written {
      regions = regions == null ? new TreeMap<>() : regions;
      settings = settings == null ? List.of() : List.copyOf(settings);
    }
  }

  public Baseline {
    Stream.of(stamp, scope, empty).forEach(Objects::requireNonNull);
    if (!FORMAT.equals(format)
        || files.containsValue(null)
        || !files.keySet().stream().allMatch(RenderedFile::isOurs)) {
      throw new IllegalArgumentException("Not a baseline");
    }
  }

  public static Optional<Baseline> in(Tree tree) {
    try {
      return tree.read(tree.resolve(PATH))
          .map(bytes ->
              Optional.ofNullable(Json.read(TextFile.decode(bytes, PATH), Baseline.class))
                  .orElseThrow(Baseline::unreadable));
    } catch (JacksonException e) {
      throw unreadable();
    }
  }

  static String digest(String text) {
    return Sha256.hex(text).substring(0, 16);
  }

  String text() {
    return TextFile.normalise(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(this))
        + "\n";
  }

  private static Refusal unreadable() {
    return new Place(PATH, 0)
        .refusal(
            "baseline-unreadable",
            "this is not a baseline that this release wrote.",
            "Take it back from git or from a backup, or delete it. Nothing was changed.");
  }
}
