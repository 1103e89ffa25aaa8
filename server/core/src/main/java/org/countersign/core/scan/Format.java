package org.countersign.core.scan;

import java.util.Locale;

/** What a file's name says about how to read it. */
enum Format {
  TABLE,
  /** A bare word after an equals sign is a variable here, and elsewhere a value. */
  CODE,
  TEXT;

  static Format of(String path) {
    return switch (path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "csv", "tsv" -> TABLE;
      case "java",
          "kt",
          "scala",
          "groovy",
          "js",
          "mjs",
          "cjs",
          "jsx",
          "ts",
          "mts",
          "cts",
          "tsx",
          "py",
          "rb",
          "go",
          "rs",
          "c",
          "h",
          "cc",
          "cpp",
          "cs",
          "php",
          "pl",
          "pm",
          "map",
          "swift" ->
          CODE;
      default -> TEXT;
    };
  }
}
