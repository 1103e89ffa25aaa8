package org.countersign.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.core.Home;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerLogTest {
  private static final String TIME = "2026-01-02T03:04:05.678+0000 ";

  @TempDir Path folder;
  private ServerLog log;

  @BeforeEach
  void begin() throws IOException {
    log = new ServerLog(new Home(folder));
    log.begin();
  }

  @Test
  void namesTheInnermostCauseOfTheFirstFailure() throws IOException {
    write(
        "WARNING web Harmless\njava.lang.Exception: not this\n\tat a.B.c(B.java:1)\n",
        "SEVERE core Exception while loading the app\n",
        """
        SEVERE core Deployment failed
        x.Outer: wrapped
        \tat a.B.c(B.java:1)
        Caused by: java.io.IOException: No space left on device
        \t... 3 more
        """,
        "SEVERE core Later\nx.Echo: nor this\n\tat a.B.c(B.java:1)\n");

    assertThat(log.cause()).isEqualTo("java.io.IOException: No space left on device");
  }

  @Test
  void prefersARefusalToWhatItWraps() throws IOException {
    write(
        """
        SEVERE core Deployment failed
        x.Outer: wrapped
        \tat a.B.c(B.java:1)
        Caused by: org.countersign.core.Refusal: The key is missing. Restore it.
        Caused by: java.nio.file.NoSuchFileException: keys
        """);

    assertThat(log.cause()).isEqualTo("The key is missing. Restore it.");
  }

  @Test
  void unwrapsAFailureInCdi() throws IOException {
    write(
        """
        SEVERE core Exception during lifecycle processing
        x.DeploymentException: CDI deployment failure:No key -- No key
        \tat a.B.c()
        """);

    assertThat(log.cause()).isEqualTo("No key");
  }

  @Test
  void fallsBackOnWhatTheJvmPrinted() throws IOException {
    Files.writeString(log.output(), "WARNING: harmless\nInvalid maximum heap size: -Xmx1q\n");

    assertThat(log.cause()).isEqualTo("Invalid maximum heap size: -Xmx1q");
  }

  @Test
  void aNewStartReadsNothingOldAndLogsDoNotPileUp() throws IOException {
    for (int start = 0; start < 8; start++) {
      write("INFO PayaraMicro Payara Micro 7 (build 1) ready in 9 (ms)\n");
      assertThat(log.saysReady()).isTrue();
      log.begin();
      assertThat(log.saysReady()).isFalse();
    }
    assertThat(folder.resolve("logs").toFile().list()).hasSize(4).contains("server.1.log");
  }

  private void write(String... records) throws IOException {
    Files.writeString(log.file(), TIME + String.join(TIME, records));
  }
}
