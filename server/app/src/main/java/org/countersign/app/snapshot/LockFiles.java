package org.countersign.app.snapshot;

import java.util.Locale;
import java.util.Set;
import org.countersign.core.dependency.Manifests;

/** The files that decide which dependencies a setup fetches. */
final class LockFiles {
  private static final Set<String> TOOLCHAIN =
      Set.of(
          ".nvmrc",
          ".node-version",
          ".python-version",
          "rust-toolchain",
          "rust-toolchain.toml",
          ".tool-versions",
          ".java-version",
          ".sdkmanrc");

  private LockFiles() {}

  static boolean includes(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    return Manifests.includes(path) || TOOLCHAIN.contains(name);
  }
}
