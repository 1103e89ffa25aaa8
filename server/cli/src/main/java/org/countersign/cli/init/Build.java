package org.countersign.cli.init;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.egress.Target;

/** What is proposed for building a repository, gathered piece by piece. */
final class Build {
  private final Project project;
  private final String tool;
  private final Set<String> toolchain = new LinkedHashSet<>();
  private final List<String> setup = new ArrayList<>();
  private final List<String> gate = new ArrayList<>();
  private final Set<String> gateFiles = new LinkedHashSet<>();
  private final Set<String> network = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();

  Build(Project project, String tool) {
    this.project = project;
    this.tool = tool;
  }

  /** The build needs this program, which the user has in this installation. */
  void needs(String program, Optional<Path> installation) {
    Path folder =
        installation
            .flatMap(Toolchain::real)
            .filter(found -> Files.exists(found.resolve("bin").resolve(program)))
            .orElse(null);
    if (folder == null) {
      note("No installation of %s was found. Name its folder in toolchain.".formatted(program));
    } else if (Toolchain.holdsUserData(folder, project.invocation())) {
      note(
          "%s lies among your own files. Install it in a folder of its own, and name that in toolchain."
              .formatted(program));
    } else if (!Toolchain.isDefault(folder, program)) {
      toolchain.add(folder.toString());
    }
  }

  void setup(String command) {
    setup.add(command);
  }

  void gate(String command) {
    gate.add(command);
  }

  void gateFiles(List<String> globs) {
    gateFiles.addAll(globs);
  }

  /** The repository or a tool's defaults name this URL. */
  void reaches(String url) {
    target(url)
        .map(to -> to.port() == 80 || to.port() == 443 ? to.host().toString() : to.toString())
        .filter(host -> !network.contains(host + ":443"))
        .ifPresent(network::add);
  }

  /**
   * The user's own settings name this URL. It is listed with its port, which permits an internal
   * address. Returns it without credentials.
   */
  Optional<String> reachesMirror(String url) {
    String bare = RemoteUrl.withoutCredentials(url.strip());
    if (!bare.equals(url.strip())) {
      note("The credentials in a mirror's address were left out: a sandbox gets none.");
    }
    Optional<Target> target = target(bare);
    target.ifPresent(to -> network.add(to.toString()));
    return target.map(_ -> bare);
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  Findings findings() {
    return new Findings(
        tool,
        List.copyOf(toolchain),
        List.copyOf(setup),
        List.copyOf(gate),
        List.copyOf(gateFiles),
        List.copyOf(network),
        List.copyOf(notes));
  }

  private static Optional<Target> target(String url) {
    return url.strip().matches("[!-~]+") ? Target.ofUrl(url.strip()) : Optional.empty();
  }

  /** Each of {@code setup} and {@code gate} is a list of commands that must all succeed. */
  record Findings(
      String tool,
      List<String> toolchain,
      List<String> setup,
      List<String> gate,
      List<String> gateFiles,
      List<String> network,
      List<String> notes) {}
}
