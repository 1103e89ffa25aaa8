package org.countersign.runner;

import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names cgroups and temporary folders after their server, so a later one knows which are dead. */
final class Leftovers {
  private static final Pattern NAME =
      Pattern.compile("countersign-sandbox-(\\d{1,9})-[0-9a-f-]{36}");

  private Leftovers() {}

  static String newName() {
    return "countersign-sandbox-" + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
  }

  static boolean isAbandoned(Path path) {
    Matcher name = NAME.matcher(String.valueOf(path.getFileName()));
    return name.matches() && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty();
  }
}
