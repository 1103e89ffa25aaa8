package org.countersign.cli.init;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** npm, pnpm or Yarn. */
final class NodeBuild {
  private static final Pattern PINNED = Pattern.compile("(pnpm|yarn)@([0-9][0-9A-Za-z.-]*).*");
  private static final String RESOLVED = "resolved\"?:? \"(https?://[^\"/]+)";

  private NodeBuild() {}

  static Optional<Build> of(Project project) {
    if (!project.has("package.json")) {
      return Optional.empty();
    }
    JsonNode manifest = manifest(project);
    Manager manager = manager(project, manifest.path("packageManager").asString(""));
    Build build = new Build(project, manager.name());
    // Asked of Node itself, since what is on the PATH may be a version manager's shim.
    build.needs(
        "node",
        project.ask("node", "-p", "process.execPath").map(Path::of).flatMap(Toolchain::above));
    project
        .ask("npm", "config", "get", "registry")
        .flatMap(build::reachesMirror)
        .ifPresent(url -> build.setup("npm config set registry " + ShellWord.quote(url)));
    project
        .matches(".npmrc", "(?m)^\\h*(?:@\\S+:)?registry\\h*=\\h*(\\S+)")
        .forEach(build::reaches);
    for (String lock : List.of("package-lock.json", "yarn.lock")) {
      project.matches(lock, RESOLVED).stream().distinct().forEach(build::reaches);
    }
    build.setup(manager.install());
    // Quick when nothing has changed, and lets a task add a dependency.
    build.gate(manager.refresh());
    JsonNode scripts = manifest.path("scripts");
    if (scripts.has("build")) {
      build.gate(manager.command() + " run build");
    }
    if (scripts.path("test").asString("no test specified").contains("no test specified")) {
      build.note("package.json has no test script, so the gate runs no tests.");
    } else {
      build.gate("CI=true " + manager.command() + " test");
    }
    build.gateFiles(List.of("**/package.json", ".npmrc", "*.config.*"));
    build.gateFiles(
        project.existing("package-lock.json", "pnpm-lock.yaml", "yarn.lock", ".yarnrc.yml"));
    return Optional.of(build);
  }

  /** pnpm and Yarn come through npx, so that the sandbox needs Node alone. */
  private static Manager manager(Project project, String declared) {
    Matcher pin = PINNED.matcher(declared);
    String version = pin.matches() ? "@" + pin.group(2) : "";
    if (declared.startsWith("pnpm@") || (version.isEmpty() && project.has("pnpm-lock.yaml"))) {
      return Manager.of("pnpm", "npx --yes pnpm" + version, "--frozen-lockfile");
    }
    if (declared.startsWith("yarn@") || project.has("yarn.lock")) {
      return version.startsWith("@1.") || (version.isEmpty() && !project.has(".yarnrc.yml"))
          ? Manager.of("Yarn", "npx --yes yarn" + version, "--frozen-lockfile")
          : Manager.of("Yarn", "npx --yes corepack yarn", "--immutable");
    }
    String quiet = " --no-audit --no-fund";
    boolean locked = project.has("package-lock.json") || project.has("npm-shrinkwrap.json");
    String install = locked ? "npm ci" : "npm install --no-package-lock";
    return new Manager(
        "npm", "npm", install + quiet, "npm install --no-save --prefer-offline" + quiet);
  }

  private static JsonNode manifest(Project project) {
    try {
      return Json.MAPPER.readTree(project.text("package.json"));
    } catch (JacksonException e) {
      throw Refusal.badInput(
          "bad-package-json",
          "package.json is not JSON: %s.".formatted(e.getOriginalMessage()),
          "Put it right, and try again.");
    }
  }

  private record Manager(String name, String command, String install, String refresh) {
    static Manager of(String name, String command, String frozen) {
      String install = command + " install " + frozen;
      return new Manager(name, command, install, install);
    }
  }
}
