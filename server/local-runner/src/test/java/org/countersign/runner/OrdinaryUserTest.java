package org.countersign.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Root and an ordinary user take different ways into a sandbox, so root runs the tests as both. */
class OrdinaryUserTest {
  @Test
  void theRunnersTestsPassWithoutRoot() throws Exception {
    assumeTrue(Host.current().root(), "the other tests already ran as an ordinary user");
    LocalRunnerTest.needsASandbox();
    long user = BotUser.idUnderRoot(UUID.randomUUID());
    Path folder = Files.createTempDirectory(Path.of("/tmp"), "user");
    try {
      List<String> command = OtherUser.java(user, folder, OrdinaryUserTest.class);
      Process tests =
          new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
      String report = new String(tests.getInputStream().readAllBytes(), UTF_8);

      assertThat(tests.waitFor()).as(report).isZero();
    } finally {
      Folders.delete(folder);
    }
  }

  public static void main(String[] arguments) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(LocalRunnerTest.class), selectClass(FoldersTest.class))
                .build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 8);
    boolean allRan =
        summary.getContainersAbortedCount() == 0 && summary.getTestsSucceededCount() > 0;
    System.exit(allRan && summary.getTotalFailureCount() == 0 ? 0 : 1);
  }
}
