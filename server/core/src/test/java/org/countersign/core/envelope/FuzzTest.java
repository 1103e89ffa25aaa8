package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer on {@link ParserFuzzer}, for {@code COUNTERSIGN_FUZZ_SECONDS} or briefly. */
@EnabledIfEnvironmentVariable(named = "COUNTERSIGN_TEST_ALL", matches = "1")
class FuzzTest {
  @Test
  void noInputCrashesHangsOrIsAccepted(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws IOException, InterruptedException {
    int seconds = Integer.parseInt(System.getenv().getOrDefault("COUNTERSIGN_FUZZ_SECONDS", "4"));
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    List<byte[]> seeds = ParserFuzzer.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
    Path log = folder.resolve("log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+EnableDynamicAgentLoading",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + ParserFuzzer.class.getName(),
                "--instrumentation_includes=org.countersign.**:com.exceptionfactory.**",
                "--custom_hook_includes=org.countersign.**:com.exceptionfactory.**",
                "-max_total_time=" + seconds,
                "-timeout=30",
                "-max_len=4096",
                "-print_final_stats=1",
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor(seconds + 180, TimeUnit.SECONDS)).as("Jazzer ends").isTrue();
    } finally {
      jazzer.destroyForcibly();
    }

    String printed = new String(Files.readAllBytes(log), UTF_8);
    assertThat(jazzer.exitValue()).as("The input is in %s.%n%s", folder, printed).isZero();
    assertThat(printed).containsPattern("DONE +cov: [1-9]");
    printed
        .lines()
        .filter(line -> line.matches("#\\d+\\s+DONE.*|Done .*"))
        .forEach(System.out::println);
  }
}
