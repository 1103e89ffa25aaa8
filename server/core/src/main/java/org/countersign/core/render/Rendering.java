package org.countersign.core.render;

import java.util.List;
import java.util.stream.Stream;

/** A team as files. The same team, pack and scope always give the same. */
public record Rendering(Stamp stamp, RenderScope scope, RenderedFile shared, List<Part> surfaces) {
  /**
   * Where a rendering comes from.
   *
   * @param pack the start of the pack's digest
   * @param settings the same, of all that was taken from the team's settings
   */
  public record Stamp(String team, String pack, String settings) {}

  /**
   * What one surface gets, beside the shared file.
   *
   * @param cannot what it does not enforce for any bot
   */
  public record Part(
      Surface surface,
      List<RenderedFile> files,
      List<String> enforces,
      List<String> cannot,
      List<Gap> gaps) {}

  /** A restricted bot, and those of its limits that would not hold on a surface. */
  public record Gap(String bot, List<String> limits) {
    public String on(Surface surface) {
      return "%s, %s: %s".formatted(surface.title(), bot, String.join(" ", limits));
    }
  }

  public List<RenderedFile> files() {
    return Stream.concat(
            Stream.of(shared), surfaces.stream().flatMap(part -> part.files().stream()))
        .toList();
  }

  /** One line for each bot that is written although its limits would not hold. */
  public List<String> needingYes() {
    return surfaces.stream()
        .filter(_ -> scope.restricted())
        .flatMap(part -> part.gaps().stream().map(gap -> gap.on(part.surface())))
        .toList();
  }
}
