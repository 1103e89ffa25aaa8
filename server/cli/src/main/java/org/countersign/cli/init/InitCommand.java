package org.countersign.cli.init;

import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.Program;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.team.TeamFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code init}. */
@Command(name = "init", description = "Propose a team file for the repository that you are in.")
public final class InitCommand implements Callable<Integer> {
  private static final int LONGEST_NAME = 32;

  private final Invocation invocation;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "A new file to write it to. Default: standard output.")
  private String file = "-";

  @Option(names = "--team", paramLabel = "NAME", description = "Default: the folder's name.")
  private @Nullable String team;

  InitCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Program git = workTree();
    Build.Findings build = Builds.of(new Project(git.folder(), invocation));
    String name = team == null ? nameOf(git.folder()) : team;
    String text = new Proposal(name, RemoteUrl.of(git), build).text();
    TeamFile.parse(text, "the proposed team file", git.folder());
    boolean printed = file.equals("-");
    if (!printed) {
      new UserFiles(invocation).create(file, text);
    }
    Output output = invocation.output();
    String path = printed ? null : invocation.resolve(file).toString();
    output.result(
        new Proposed(name, build.tool(), text, path, build.notes()),
        () -> output.text(printed ? text : "Wrote %s.\n".formatted(file)));
    if (!git.succeeds("rev-parse", "--quiet", "--verify", "HEAD")) {
      output.progress("The repository needs a first commit before it can take a task.");
    }
    output.progress(
        "Build tool: %s. %s it, then run `%s`."
            .formatted(
                build.tool(),
                printed ? "Save the file and read" : "Read",
                invocation.command("apply " + (printed ? "team.yaml" : ShellWord.quote(file)))));
    return 0;
  }

  private Program workTree() {
    Program git = Program.require(invocation, "git");
    return git.ask("rev-parse", "--show-toplevel")
        .map(top -> git.in(Path.of(top)))
        .orElseThrow(() ->
            Refusal.badInput(
                "not-a-repository",
                "%s is not in a git work tree that you own.".formatted(git.folder()),
                "Run this in your clone of the repository."));
  }

  private static String nameOf(Path folder) {
    String name =
        Normalizer.normalize(String.valueOf(folder.getFileName()), Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceFirst("^[^a-z]+", "");
    name = name.substring(0, Math.min(name.length(), LONGEST_NAME)).replaceFirst("-$", "");
    return name.isEmpty() ? "team" : name;
  }

  private record Proposed(
      String team, String buildTool, String text, @Nullable String file, List<String> notes) {}
}
