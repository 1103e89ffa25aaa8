package org.countersign.cli.brief;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Briefs;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.Repertoire;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Scanner;
import org.countersign.core.task.ScanResult;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Effort;
import org.countersign.core.team.OwnMethod;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Tier;
import org.countersign.pack.PackFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code brief}. */
@Command(
    name = "brief",
    description = "Start and check briefs, with no server.",
    subcommands = {BriefCommand.New.class, BriefCommand.Check.class})
public final class BriefCommand {
  @Command(name = "new", description = "Print a brief to fill in.")
  static final class New implements Callable<Integer> {
    private final Output output;

    New(Invocation invocation) {
      this.output = invocation.output();
    }

    @Override
    public Integer call() {
      output.result(Map.of("text", Briefs.skeleton()), () -> output.text(Briefs.skeleton()));
      return 0;
    }
  }

  @Command(name = "check", description = "Explain a brief, and say which paths it allows.")
  static final class Check implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "BRIEF", description = "The brief's file, or - for standard input.")
    private String file = "";

    @Option(
        names = "--path",
        paramLabel = "P",
        description = "A path from the repository's root to try. May be repeated.")
    private List<String> tried = new ArrayList<>();

    @Option(
        names = "--team-file",
        paramLabel = "TEAM.yaml",
        description = "Read it with this team's own classes and sensitive paths.")
    private @Nullable String teamFile;

    Check(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      String text = new UserFiles(invocation).text(file, Briefs.MAX_BYTES);
      Pack pack = new Pack(PackFiles.read());
      TeamSpec team = teamFile == null ? null : team(teamFile, pack);
      Repertoire repertoire = new Repertoire(pack, team == null ? OwnMethod.NONE : team.method());
      Brief brief =
          repertoire.read(
              text, UserFiles.label(file), team == null ? List.of() : team.repositories());
      Explained explained =
          new Explained(
              brief.objective(),
              Objects.requireNonNullElse(brief.choices().teamClass(), brief.briefClass().word()),
              brief.paths().patterns(),
              brief.paths().outside(tried),
              brief.repository(),
              brief.acceptanceCriteria(),
              brief.notes(),
              brief.hosts(),
              brief.choices().tier(),
              brief.choices().effort(),
              brief.choices().dataClass(),
              new Scanner().scan(UserFiles.label(file), brief.text().getBytes(UTF_8)).findings());
      invocation
          .output()
          .result(explained, () -> print(explained, meaning(brief, repertoire.packFor(brief))));
      return explained.outside().isEmpty() ? 0 : 1;
    }

    private TeamSpec team(String name, Pack pack) {
      String text = new UserFiles(invocation).text(name, TeamFile.MAX_BYTES);
      TeamSpec team =
          TeamFile.parse(text, UserFiles.label(name), invocation.resolve(name).getParent());
      Repertoire.check(pack, team, UserFiles.label(name));
      return team;
    }

    private void print(Explained brief, String meaning) {
      Output output = invocation.output();
      output.line("Class: %s. %s".formatted(brief.briefClass(), meaning));
      if (brief.repository() != null) {
        output.line("Repository: " + brief.repository());
      }
      if (brief.effort() != null) {
        output.line("Effort: " + brief.effort().word());
      }
      if (brief.dataClass() != null) {
        output.line("Data class: " + brief.dataClass().word());
      }
      output.section("Objective", List.of(brief.objective()));
      output.section("Acceptance criteria", brief.acceptanceCriteria());
      output.section("Paths that may change", brief.paths());
      output.section("Hosts that it asks for", brief.egress());
      output.section("Notes", brief.notes());
      output.section(
          "The scanner found (a high finding refuses the brief, unless it is exempt)",
          ScanResult.lines(brief.findings()));
      output.section("Allowed", tried.stream().filter(p -> !brief.outside().contains(p)).toList());
      output.section("Outside Paths, which the gate refuses", brief.outside());
    }

    private static String meaning(Brief brief, Pack pack) {
      BriefClass briefClass = brief.briefClass();
      Pack.Treatment treatment = pack.treatment(briefClass);
      String bot =
          "A %s bot does the work, on the %s tier. "
              .formatted(
                  treatment.role().word(),
                  Objects.requireNonNullElse(brief.choices().tier(), treatment.tier()).word());
      String reviews = treatment.reviews() == 1 ? "a review" : treatment.reviews() + " reviews";
      return bot
          + (briefClass.writes()
              ? "It ends in a commit, which the gate, %s and a person must pass.".formatted(reviews)
              : "It changes no file.");
    }
  }

  private record Explained(
      String objective,
      @JsonProperty("class") String briefClass,
      List<String> paths,
      List<String> outside,
      @Nullable String repository,
      List<String> acceptanceCriteria,
      List<String> notes,
      List<String> egress,
      @Nullable Tier tier,
      @Nullable Effort effort,
      @Nullable DataClass dataClass,
      List<Finding> findings) {}
}
