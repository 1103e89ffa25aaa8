package org.countersign.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.countersign.core.pack.Pack;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.scan.Scanner;
import org.countersign.core.scan.Verdict;
import org.countersign.core.team.PackExtension;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamFile;

/**
 * The team that an import goes into.
 *
 * @param isNew whether an export makes the team, so that its team file is taken whole
 * @param has whether it has a piece from an earlier import
 * @param halts whether the scanner halts on a text, given what kind of text it is
 */
public record Destination(
    TeamDocument team,
    Pack pack,
    PackExtension organisationPack,
    Ceilings above,
    Instant now,
    Predicate<Piece> has,
    BiPredicate<String, String> halts,
    long roomForDrafts,
    long roomForSchedules,
    boolean isNew) {
  /** A value that the assumed team has only because a team file needs one. */
  static final String ASSUMED = "assumed";

  private static final String NEW_TEAM =
      """
      name: team
      repositories: [{name: app, url: /app, gate: assumed}]
      providers:
        - {name: anthropic, api: anthropic, base_url: "https://api.anthropic.com", tiers: {strong: assumed}}
        - {name: openai, api: openai, base_url: "https://api.openai.com", tiers: {strong: assumed}}
      """;

  /** A new team with one repository, a provider for each API, and no bots. */
  public static Destination assumed(Tool tool, String name, Pack pack, Instant now) {
    String text =
        NEW_TEAM
            + (tool == Tool.AWF
                ? "bots: [{name: worker, role: worker, harness: claude, provider: anthropic, tier: strong}]"
                : "");
    Scanner scanner = new Scanner();
    return new Destination(
        TeamDocument.of(text, TeamFile.parse(text, "team.yaml", null))
            .with(List.of(TeamDocument.NAME), TeamDocument.text(name)),
        pack,
        PackExtension.NONE,
        Ceilings.NONE,
        now,
        _ -> false,
        (label, content) ->
            scanner.scan("/" + label, content.getBytes(UTF_8)).verdict() == Verdict.HALT,
        50,
        100,
        true);
  }

  /** The same in an organisation that extends the pack so. */
  public Destination under(PackExtension extension) {
    return new Destination(
        team, pack, extension, above, now, has, halts, roomForDrafts, roomForSchedules, isNew);
  }
}
