package org.countersign.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.countersign.core.Refusal;

/** Runs the machine's build tools. */
final class Programs {
  private static final int QUOTED_LINES = 12;

  private Programs() {}

  /** Each word is given as its text. Returns what the program said. */
  static String run(Path folder, List<?> words) throws IOException {
    List<String> command = words.stream().map(String::valueOf).toList();
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    // They would shape an archive of classes for a JVM that the image does not start.
    builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    Process process = builder.start();
    process.getOutputStream().close();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      List<String> lines = said.lines().toList();
      throw Refusal.unavailable(
          "build-step-failed",
          "This failed: %s%n%s%n"
              .formatted(
                  String.join(" ", command),
                  String.join(
                      "\n", lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size()))),
          "docs/images.md says what a build needs.");
    }
    return said;
  }
}
