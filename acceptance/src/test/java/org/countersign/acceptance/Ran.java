package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** What a command did. */
public record Ran(int exit, String out, String err) {
  /**
   * Runs a program to its end. Its output goes to files, which a daemon cannot hold open against
   * us.
   */
  public static Ran program(Path folder, Map<String, String> environment, List<String> command) {
    try {
      Path out = Files.createTempFile("ran", ".out");
      Path err = Files.createTempFile("ran", ".err");
      try {
        ProcessBuilder builder =
            new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        if (!process.waitFor(10, TimeUnit.MINUTES)) {
          process.destroy();
          throw new AssertionError(command + " did not end.");
        }
        return new Ran(
            process.exitValue(),
            new String(Files.readAllBytes(out), UTF_8),
            new String(Files.readAllBytes(err), UTF_8));
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public Ran exits(int expected) {
    assertThat(exit).as("exit status of:%n%s%n%s", out, err).isEqualTo(expected);
    return this;
  }

  public JsonNode json() {
    return Json.MAPPER.readTree(out);
  }

  /** The code of the refusal that {@code --json} printed. */
  public String code() {
    return json().at("/error/code").asString();
  }
}
