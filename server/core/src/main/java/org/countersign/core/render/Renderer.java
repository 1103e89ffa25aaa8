package org.countersign.core.render;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.pack.Pack;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.team.TeamSpec;

/** Turns a team and the pack into the files of each surface. */
public final class Renderer {
  private static final List<String> NOWHERE =
      List.of(
          "Halts, budgets, data classes, the gate, reviews, approvals and the ledger hold only on the server.",
          "Whoever runs it can change or override these files.");

  private Renderer() {}

  public static Rendering render(Pack pack, TeamSpec team, Ceilings ceilings, RenderScope scope) {
    Guidance guidance = new Guidance(pack, team);
    List<LocalBot> bots = LocalBot.of(pack, team, ceilings);
    List<Rendering.Part> parts =
        scope.surfaces().stream().map(surface -> part(surface, guidance, bots, scope)).toList();
    List<Region> regions = new ArrayList<>(List.of(Region.guarded("rules", guidance.rules())));
    if (scope.repository() != null || team.repositories().size() == 1) {
      regions.add(
          new Region("method", false, Guidance.method(team.repository(scope.repository()))));
    }
    // Not the policy's digest, which differs between machines where a team file has relative paths.
    Rendering.Stamp stamp =
        new Rendering.Stamp(
            team.name(),
            digest(pack),
            digest(
                List.of(
                    regions, bots.stream().map(bot -> bot.description() + bot.limits()).toList())));
    regions.add(Region.guarded("limits", notes(parts, stamp)));
    return new Rendering(
        stamp, scope, RenderedFile.of(RenderedFile.AGENTS, regions.toArray(Region[]::new)), parts);
  }

  private static Rendering.Part part(
      Surface surface, Guidance guidance, List<LocalBot> bots, RenderScope scope) {
    Layout layout = Layout.of(surface);
    List<RenderedFile> files = new ArrayList<>(layout.settings(guidance, bots));
    List<Rendering.Gap> gaps = new ArrayList<>();
    for (LocalBot bot : bots) {
      List<String> unheld = bot.unheld(layout.holdsReading());
      if (!unheld.isEmpty()) {
        gaps.add(new Rendering.Gap(bot.name(), unheld));
      }
      if (unheld.isEmpty() || scope.restricted()) {
        files.addAll(layout.agent(guidance, bot));
      }
    }
    List<String> cannot = Stream.concat(layout.cannot().stream(), NOWHERE.stream()).toList();
    return new Rendering.Part(surface, files, layout.enforces(), cannot, gaps);
  }

  private static String notes(List<Rendering.Part> parts, Rendering.Stamp stamp) {
    StringBuilder text = new StringBuilder("# What is not enforced here\n\n");
    text.append(Guidance.listed(NOWHERE)).append('\n');
    for (Rendering.Part part : parts) {
      List<String> own = part.cannot().stream().filter(each -> !NOWHERE.contains(each)).toList();
      text.append("\n## %s\n\n%s\n".formatted(part.surface().title(), Guidance.listed(own)));
    }
    return text.append(
            "\nWritten by `countersign pack render` for the team %s, from pack %s and settings %s."
                .formatted(stamp.team(), stamp.pack(), stamp.settings()))
        .toString();
  }

  private static String digest(Object value) {
    return Sha256.hex(Json.write(value)).substring(0, 12);
  }
}
