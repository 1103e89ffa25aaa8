package org.countersign.app.snapshot;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The files that decide which dependencies a setup fetches. */
final class LockFiles {
  private static final Set<String> NAMES =
      Set.of(
          "pom.xml",
          "mvnw",
          "gradlew",
          "gradle.properties",
          "package.json",
          "package-lock.json",
          "npm-shrinkwrap.json",
          "pnpm-lock.yaml",
          "pnpm-workspace.yaml",
          "bun.lockb",
          "bunfig.toml",
          "deno.json",
          ".npmrc",
          ".nvmrc",
          ".node-version",
          ".pnpmfile.cjs",
          ".yarnrc",
          ".yarnrc.yml",
          "pyproject.toml",
          "setup.py",
          "setup.cfg",
          "pipfile",
          "pip.conf",
          "pylock.toml",
          "poetry.toml",
          "uv.toml",
          "tox.ini",
          "environment.yml",
          "environment.yaml",
          ".python-version",
          "go.mod",
          "go.sum",
          "go.work",
          "go.work.sum",
          "cargo.toml",
          "rust-toolchain",
          "rust-toolchain.toml",
          "gemfile",
          "composer.json",
          "packages.lock.json",
          ".tool-versions",
          ".java-version",
          ".sdkmanrc");

  private static final List<String> ENDINGS =
      List.of(".lock", ".lockfile", ".gradle", ".gradle.kts", ".versions.toml");

  private static final List<String> FOLDERS =
      List.of(
          "/.mvn/",
          "/gradle/wrapper/",
          "/.cargo/",
          "/.yarn/releases/",
          "/.yarn/plugins/",
          "/.yarn/patches/");

  private LockFiles() {}

  static boolean includes(String path) {
    String whole = "/" + path.toLowerCase(Locale.ROOT);
    String name = whole.substring(whole.lastIndexOf('/') + 1);
    boolean pipList =
        (name.endsWith(".txt") || name.endsWith(".in"))
            && (name.contains("requirements")
                || name.contains("constraints")
                || whole.contains("/requirements/"));
    return pipList
        || NAMES.contains(name)
        || ENDINGS.stream().anyMatch(name::endsWith)
        || FOLDERS.stream().anyMatch(whole::contains)
        || (whole.contains("/patches/") && name.endsWith(".patch"));
  }
}
