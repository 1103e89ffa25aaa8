package org.countersign.cli.init;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.cli.invocation.ShellWord;

/** Recognises a repository's build tool. The first that fits is taken. */
final class Builds {
  private static final List<Function<Project, Optional<Build>>> TOOLS =
      List.of(
          MavenBuild::of,
          Builds::gradle,
          Builds::go,
          Builds::cargo,
          NodeBuild::of,
          Builds::python,
          Builds::make);

  private Builds() {}

  static Build.Findings of(Project project) {
    return TOOLS.stream()
        .flatMap(tool -> tool.apply(project).stream())
        .findFirst()
        .orElseGet(() -> unknown(project))
        .findings();
  }

  private static Optional<Build> gradle(Project project) {
    List<String> scripts =
        project.existing(
            "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");
    if (scripts.isEmpty()) {
      return Optional.empty();
    }
    Build build = new Build(project, "Gradle");
    build.needs("java", project.jdk());
    if (!project.has("gradlew")) {
      build.needs("gradle", project.installationOf("gradle"));
    }
    project.wrapperUrls("gradle/wrapper/gradle-wrapper.properties").forEach(build::reaches);
    for (String script : scripts) {
      project
          .matches(script, "maven\\s*[({][^}\"']{0,200}[\"'](https?://[^\"']+)")
          .forEach(build::reaches);
    }
    String gradle =
        (project.has("gradlew") ? project.script("gradlew") : "gradle") + " --no-daemon";
    build.setup(gradle + " testClasses");
    build.gate(gradle + " check");
    build.gateFiles(List.of("**/*.gradle", "**/*.gradle.kts", "gradle.properties", "gradle/**"));
    build.gateFiles(project.existing("gradlew"));
    return Optional.of(build);
  }

  private static Optional<Build> go(Project project) {
    if (!project.has("go.mod")) {
      return Optional.empty();
    }
    Build build = new Build(project, "Go");
    build.needs("go", project.ask("go", "env", "GOROOT").map(Path::of));
    project
        .ask("go", "env", "GOPROXY")
        .flatMap(list -> build.reachesMirror(list.split("[,|]", -1)[0]))
        .ifPresent(url -> build.setup("go env -w GOPROXY=" + ShellWord.quote(url)));
    build.setup("go mod download");
    build.gate("go test ./...");
    build.gateFiles(List.of("go.mod", "go.sum"));
    return Optional.of(build);
  }

  private static Optional<Build> cargo(Project project) {
    if (!project.has("Cargo.toml")) {
      return Optional.empty();
    }
    Build build = new Build(project, "Cargo");
    build.needs("cargo", project.ask("rustc", "--print", "sysroot").map(Path::of));
    project
        .matches(".cargo/config.toml", "(?:registry|index)\\h*=\\h*\"(?:sparse\\+)?([^\"]+)")
        .forEach(build::reaches);
    build.setup("cargo fetch");
    build.gate("cargo test" + (project.has("Cargo.lock") ? " --locked" : ""));
    build.gateFiles(List.of("**/Cargo.toml", "Cargo.lock", "**/build.rs", ".cargo/**"));
    return Optional.of(build);
  }

  private static Optional<Build> python(Project project) {
    List<String> manifests = project.existing("pyproject.toml", "setup.py", "setup.cfg");
    List<String> requirements = project.existing("requirements.txt", "requirements-dev.txt");
    if (manifests.isEmpty() && requirements.isEmpty()) {
      return Optional.empty();
    }
    Build build = new Build(project, "Python");
    build.needs(
        "python3",
        project.ask("python3", "-I", "-c", "import sys; print(sys.base_prefix)").map(Path::of));
    String python = "\"$HOME\"/venv/bin/python";
    build.setup("python3 -m venv \"$HOME\"/venv");
    pipIndex(project)
        .flatMap(build::reachesMirror)
        .map(url -> python + " -m pip config set global.index-url " + ShellWord.quote(url))
        .ifPresent(build::setup);
    boolean installable =
        project.has("setup.py")
            || !project.matches("pyproject.toml", "(?m)^\\[(project|build-system)]").isEmpty();
    build.setup(
        python
            + " -m pip install pytest"
            + requirements.stream().map(file -> " -r " + file).collect(Collectors.joining())
            + (installable ? " -e ." : ""));
    build.gate(python + " -m pytest");
    build.gateFiles(manifests);
    build.gateFiles(requirements);
    build.gateFiles(List.of("**/conftest.py", "pytest.ini"));
    return Optional.of(build);
  }

  /** pip's help gives the index in effect, whichever setting it comes from. */
  private static Optional<String> pipIndex(Project project) {
    Pattern index = Pattern.compile("--index-url<url>[^(]*\\(default:?([^)]+)\\)");
    return project
        .ask("python3", "-I", "-m", "pip", "install", "--help")
        .flatMap(help -> index.matcher(help.replaceAll("\\s", "")).results().findFirst())
        .map(match -> match.group(1));
  }

  private static Optional<Build> make(Project project) {
    return project.existing("GNUmakefile", "makefile", "Makefile").stream()
        .findFirst()
        .map(file -> {
          Build build = new Build(project, "make");
          List<String> targets = project.matches(file, "(?m)^(test|check)\\h*:(?!=)");
          if (targets.isEmpty()) {
            build.note(file + " has no target test or check, so the gate only builds.");
          }
          build.gate(targets.isEmpty() ? "make" : "make " + targets.getFirst());
          build.gateFiles(List.of("**/" + file, "**/*.mk"));
          return build;
        });
  }

  private static Build unknown(Project project) {
    Build build = new Build(project, "none");
    List<String> scripts = project.existing("run-tests.sh", "test.sh", "scripts/test.sh");
    if (scripts.isEmpty()) {
      build.note("No build tool was found. The gate is red until you give it your test command.");
      build.gate("echo 'Set gate in the team file.' >&2; exit 1");
    } else {
      build.gate(project.script(scripts.getFirst()));
      build.gateFiles(List.of(scripts.getFirst()));
    }
    return build;
  }
}
