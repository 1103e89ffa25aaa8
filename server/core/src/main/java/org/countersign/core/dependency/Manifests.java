package org.countersign.core.dependency;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The files that say which packages a project uses, or where they come from. */
public final class Manifests {
  private static final Set<String> NAMES =
      Set.of(
          // Java and its neighbours
          "pom.xml",
          "mvnw",
          "mvnw.cmd",
          "gradlew",
          "gradlew.bat",
          "gradle.properties",
          "verification-metadata.xml",
          "ivy.xml",
          "ivysettings.xml",
          "deps.edn",
          "project.clj",
          // JavaScript
          "package.json",
          "package-lock.json",
          "npm-shrinkwrap.json",
          "pnpm-lock.yaml",
          "pnpm-workspace.yaml",
          "bun.lockb",
          "bunfig.toml",
          "deno.json",
          "deno.jsonc",
          "bower.json",
          ".npmrc",
          ".pnpmfile.cjs",
          ".yarnrc",
          ".yarnrc.yml",
          // Python
          "pyproject.toml",
          "setup.py",
          "setup.cfg",
          "pipfile",
          "pip.conf",
          "pip.ini",
          "pylock.toml",
          "poetry.toml",
          "pdm.toml",
          "pixi.toml",
          "uv.toml",
          "tox.ini",
          "environment.yml",
          "environment.yaml",
          "conda-lock.yml",
          ".condarc",
          // Go and Rust
          "go.mod",
          "go.sum",
          "go.work",
          "go.work.sum",
          "cargo.toml",
          // .NET
          "packages.config",
          "packages.lock.json",
          "nuget.config",
          "directory.packages.props",
          "directory.build.props",
          "paket.dependencies",
          // The rest
          "gemfile",
          "gems.rb",
          "composer.json",
          "package.swift",
          "package.resolved",
          "podfile",
          "cartfile",
          "cartfile.resolved",
          "pubspec.yaml",
          "mix.exs",
          "rebar.config",
          "stack.yaml",
          "cabal.project",
          "cabal.project.freeze",
          "conanfile.txt",
          "conanfile.py",
          "vcpkg.json",
          "vcpkg-configuration.json",
          "module.bazel",
          "flake.nix",
          "cpanfile",
          ".terraform.lock.hcl",
          ".gitmodules");

  private static final List<String> ENDINGS =
      List.of(
          ".lock",
          ".locked",
          ".lockfile",
          ".gradle",
          ".gradle.kts",
          ".versions.toml",
          ".sbt",
          ".csproj",
          ".fsproj",
          ".vbproj",
          ".gemspec",
          ".podspec",
          ".cabal");

  private static final List<String> FOLDERS =
      List.of(
          "/.mvn/",
          "/gradle/wrapper/",
          "/.cargo/",
          "/.bundle/",
          "/.yarn/releases/",
          "/.yarn/plugins/",
          "/.yarn/patches/");

  private Manifests() {}

  /** Whether this is a manifest, a lock, or a file that redirects where packages come from. */
  public static boolean includes(String path) {
    String whole = "/" + path.toLowerCase(Locale.ROOT);
    String name = whole.substring(whole.lastIndexOf('/') + 1);
    return isPipList(path)
        || NAMES.contains(name)
        || ENDINGS.stream().anyMatch(name::endsWith)
        || FOLDERS.stream().anyMatch(whole::contains)
        || (name.startsWith("pylock.") && name.endsWith(".toml"))
        || (whole.contains("/patches/") && name.endsWith(".patch"));
  }

  static boolean isPipList(String path) {
    String whole = "/" + path.toLowerCase(Locale.ROOT);
    String name = whole.substring(whole.lastIndexOf('/') + 1);
    return (name.endsWith(".txt") || name.endsWith(".in"))
        && (name.contains("requirements")
            || name.contains("constraints")
            || whole.contains("/requirements/"));
  }
}
