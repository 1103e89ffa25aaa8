package org.countersign.cli.pack;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Program;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.PackBase;
import org.countersign.core.render.Baseline;
import org.countersign.core.render.Finding;
import org.countersign.core.render.Plan;
import org.countersign.core.render.Planner;
import org.countersign.core.render.RenderScope;
import org.countersign.core.render.Renderer;
import org.countersign.core.render.Rendering;
import org.countersign.core.render.Shrink;
import org.countersign.core.render.Surface;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.pack.PackFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pack render}. */
@Command(
    name = "render",
    description = "Write the team into a repository, for people's own agent CLIs.")
final class RenderCommand extends OfTree {
  @Mixin private final TeamOption team = new TeamOption();

  @Option(
      names = "--team-file",
      paramLabel = "FILE",
      description = "Take the team from this file, with no server.")
  private @Nullable String teamFile;

  @Option(
      names = "--surface",
      paramLabel = "NAMES",
      description =
          "Of claude, codex, copilot and goose, with commas. Default: as last time, or all.")
  private final List<String> surfaces = new ArrayList<>();

  @Option(
      names = "--repository",
      paramLabel = "NAME",
      description = "The one whose gate is described. Default: as last time, or the only one.")
  private @Nullable String repository;

  @Option(
      names = "--restricted",
      negatable = true,
      description =
          "Also write bots where their limits do not hold. Needs a clearance. Default: as last time.")
  private @Nullable Boolean restricted;

  @Option(
      names = "--check",
      description = "Only report. Exits 1 if a file would change, or has drifted.")
  private boolean check;

  @Option(
      names = "--overwrite",
      description = "Replace whole files. They must be committed, and it needs a clearance.")
  private boolean overwrite;

  @Option(
      names = "--shrink",
      paramLabel = "POLICY",
      description = "Where a region would shrink: preserve (the default), warn, halt or allow.")
  private String shrink = Shrink.PRESERVE.word();

  RenderCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() throws IOException {
    if (teamFile != null && team.isGiven()) {
      throw Refusal.badInput(
          "usage", "--team and --team-file both name the team.", "Give one of them.");
    }
    Shrink policy = Choice.of(Shrink.class, shrink, "a policy");
    WorkTree tree = tree();
    RenderScope scope = scope(Baseline.in(tree).map(Baseline::scope).orElse(RenderScope.DEFAULT));
    Rendering rendering = teamFile == null ? fromServer(scope) : fromFile(teamFile, scope);
    Plan plan =
        overwrite ? Planner.overwrite(tree, rendering) : Planner.merge(tree, rendering, policy);
    if (check) {
      print(Outcome.of(plan, null).from(rendering));
      return plan.changes().isEmpty() && plan.findings().stream().noneMatch(Finding::drift) ? 0 : 1;
    }
    obtainLeave(tree, rendering, plan);
    print(Outcome.of(plan, carryOut(plan, "render")).from(rendering));
    return 0;
  }

  private RenderScope scope(RenderScope last) {
    return new RenderScope(
        surfaces.isEmpty() ? last.surfaces() : Surface.parse(String.join(",", surfaces)),
        repository == null ? last.repository() : repository,
        restricted == null ? last.restricted() : restricted);
  }

  private Rendering fromServer(RenderScope scope) {
    ApiClient api = ApiClient.of(invocation);
    String named = scope.repository();
    return api.get(
        ApiClient.path(
                "/teams/%s/pack?surfaces=%s&restricted=%s",
                team.resolve(api),
                scope.surfaces().stream().map(Surface::word).collect(Collectors.joining(",")),
                scope.restricted())
            + (named == null ? "" : ApiClient.path("&repository=%s", named)),
        Rendering.class);
  }

  private Rendering fromFile(String file, RenderScope scope) {
    String text = new UserFiles(invocation).text(file, TeamFile.MAX_BYTES);
    TeamSpec spec =
        TeamFile.parse(text, UserFiles.label(file), invocation.resolve(file).getParent());
    Ceilings ceilings = Ceilings.NONE.and(Ceilings.Owner.TEAM, spec.ceiling());
    Pack pack = PackBase.of(new Pack(PackFiles.read())).extendedBy(spec.method().extension());
    return Renderer.render(pack, spec, ceilings, scope);
  }

  private void obtainLeave(WorkTree tree, Rendering rendering, Plan plan) {
    List<String> replaced =
        plan.changes().stream()
            .filter(change ->
                overwrite && change.before().isPresent() && !change.path().equals(Baseline.PATH))
            .map(Plan.Change::path)
            .toList();
    if (replaced.isEmpty() && rendering.needingYes().isEmpty()) {
      return;
    }
    replaced.forEach(path -> requireCommitted(tree, path));
    if (teamFile != null) {
      throw Refusal.refused(
          "server-needed",
          "%s needs a clearance, and only the team's server can record one."
              .formatted(
                  replaced.isEmpty()
                      ? "Writing a bot where its limits do not hold"
                      : "Overwriting"),
          "Give --team in the place of --team-file, or %s."
              .formatted(replaced.isEmpty() ? "give --no-restricted" : "leave out --overwrite"));
    }
    Leave leave = new Leave(invocation, ApiClient.of(invocation), rendering.stamp().team());
    if (!rendering.needingYes().isEmpty()) {
      leave.toLoosen(rendering.needingYes());
    }
    if (!replaced.isEmpty()) {
      leave.toOverwrite(plan, replaced);
    }
    leave.spend();
  }

  /** By content, since git's status overlooks a file that it was told to take for unchanged. */
  private void requireCommitted(WorkTree tree, String path) {
    Program git = Program.require(invocation, "git").in(tree.root());
    Optional<String> committed = git.ask("rev-parse", "--verify", "--quiet", "HEAD:./" + path);
    boolean clean =
        committed.isPresent()
            && committed.equals(git.ask("rev-parse", "--verify", "--quiet", ":./" + path))
            && (committed.equals(git.ask("hash-object", "--no-filters", "--", path))
                || committed.equals(git.ask("hash-object", "--", path)));
    if (!clean) {
      throw Refusal.refused(
          "file-not-committed",
          "%s would be overwritten, and %s."
              .formatted(path, committed.isEmpty() ? "is in no commit" : "has changes"),
          "Commit it first, so that git can bring it back. Nothing was changed.");
    }
  }
}
