package org.countersign.app.harness;

import org.countersign.core.Refusal;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.team.Harness;

/**
 * A harness's pinned package on npm.
 *
 * @param folder the part of the package that a sandbox gets
 * @param program its path in that folder
 */
record Release(String name, String version, String folder, String program) {
  static Release of(Harness harness, String version, String architecture) {
    boolean arm =
        switch (architecture) {
          case "amd64", "x86_64" -> false;
          case "aarch64", "arm64" -> true;
          default ->
              throw Refusal.unavailable(
                  "harness-unsupported-machine",
                  "The harness %s has no build for %s.".formatted(harness.word(), architecture),
                  "Use an x86-64 or ARM64 machine, or the command harness.");
        };
    String platform = arm ? "-linux-arm64" : "-linux-x64";
    return switch (harness) {
      case CLAUDE ->
          new Release(
              "@anthropic-ai/claude-code" + platform, version, "", Harnesses.CLAUDE_PROGRAM);
      case CODEX ->
          new Release(
              "@openai/codex",
              version + platform,
              "vendor/%s-unknown-linux-musl".formatted(arm ? "aarch64" : "x86_64"),
              Harnesses.CODEX_PROGRAM);
      case COMMAND -> throw new IllegalArgumentException("It is built in.");
    };
  }
}
