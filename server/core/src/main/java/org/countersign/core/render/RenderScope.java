package org.countersign.core.render;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What of a team is rendered.
 *
 * @param repository the one whose gate is described; null for the only one, or else for none
 * @param restricted whether bots are also written where their limits would not hold
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RenderScope(List<Surface> surfaces, @Nullable String repository, boolean restricted) {
  public static final RenderScope DEFAULT = new RenderScope(List.of(Surface.values()), null, false);

  public RenderScope {
    surfaces = surfaces.stream().distinct().sorted().toList();
  }
}
