package org.countersign.runner.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.countersign.runner.contract.Needs;

/** Compiles init as the image builder does. */
public final class InitBuild {
  private InitBuild() {}

  public static Path to(Path program) throws IOException, InterruptedException {
    Needs.program("gcc");
    String command = "gcc -static -O2 -Wall -Wextra -Werror -o \"$0\" src/main/c/*.c";
    Process gcc =
        new ProcessBuilder("sh", "-c", command, program.toString())
            .redirectErrorStream(true)
            .start();
    String complaints = new String(gcc.getInputStream().readAllBytes(), UTF_8);
    assertThat(gcc.waitFor()).as(complaints).isZero();
    return program;
  }
}
