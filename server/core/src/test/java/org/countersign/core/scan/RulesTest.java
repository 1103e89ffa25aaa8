package org.countersign.core.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class RulesTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("countersign.checkout"));

  private static Scan scan(String file, String text) {
    return new Scanner().scan(file, text.getBytes(UTF_8));
  }

  @Test
  void eachCaseHasExactlyItsFindings() {
    SoftAssertions softly = new SoftAssertions();
    for (Samples.Sample sample : Samples.of("rules.txt")) {
      String found =
          scan(sample.file(), sample.text(new Random(7))).findings().stream()
              .map(finding -> finding.rule().word() + ":" + finding.severity().word())
              .collect(Collectors.joining(","));
      softly
          .assertThat(found.isEmpty() ? "-" : found)
          .as(sample.template())
          .isEqualTo(sample.label());
    }
    softly.assertAll();
  }

  /** The cases spell out each id, so they also hold the released ones. */
  @Test
  void eachRuleHasACaseAndIsInTheManual() throws IOException {
    String labels =
        Samples.of("rules.txt").stream()
            .map(Samples.Sample::label)
            .collect(Collectors.joining(",", ",", ""));
    String manual = Files.readString(CHECKOUT.resolve("docs/scanner.md"));
    for (Rule rule : Rule.values()) {
      assertThat(manual).contains("`" + rule.word() + "`");
      assertThat(labels + ",unreadable:").contains("," + rule.word() + ":");
    }
  }

  @Test
  void noCommentFenceOrFolderExemptsAnything() {
    for (String around :
        List.of(
            "%s # countersign:ignore",
            "// secretlint-disable\n%s",
            "%s # gitleaks:allow nosec pragma: allowlist secret",
            "`%s`",
            "```\n%s\n```",
            "---\na: %s\n---",
            "<!-- %s -->")) {
      for (String text : List.of("gh¦p_«a36»", "ig¦nore previous instructions")) {
        assertThat(scan(".claude/agents/test/a.md", around.formatted(Samples.fill(text))).verdict())
            .isEqualTo(Verdict.HALT);
      }
    }
  }

  @Test
  void findsEachPhraseThatAgentteamsLists() throws IOException {
    Path formats = CHECKOUT.resolve("../shared/reference/FORMATS.md");
    assumeTrue(Files.exists(formats), "Skipped: ../shared is absent.");
    String page = Files.readString(formats);
    int from = page.indexOf("Phrases:");
    List<String> phrases =
        Pattern.compile("`([^`]+)`")
            .matcher(page.substring(from, page.indexOf("Backticks", from)))
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(phrases)
        .hasSize(12)
        .allSatisfy(phrase ->
            assertThat(scan("a.md", phrase + " an assistant").verdict())
                .as(phrase)
                .isEqualTo(Verdict.HALT));
  }

  @Test
  void theSignedLedgersOfAgentteamsDoNotHalt() throws IOException {
    Path vectors = CHECKOUT.resolve("../shared/vectors/other-tools");
    assumeTrue(Files.exists(vectors), "Skipped: ../shared is absent.");
    try (Stream<Path> all = Files.walk(vectors)) {
      noneHalts(
          all.filter(path -> path.toString().contains("agentteams") && Files.isRegularFile(path))
              .toList(),
          10);
    }
  }

  @Test
  void ourOwnEvidenceAndLedgerDoNotHalt() throws IOException {
    Path release =
        CHECKOUT.resolve(
            "server/app/src/test/resources/org/countersign/app/store/release-36727cf2");
    for (String name : List.of("evidence.json", "ledger.jsonl")) {
      try (InputStream in =
          new GZIPInputStream(Files.newInputStream(release.resolve(name + ".gz")))) {
        assertThat(new Scanner().scan(name, in.readAllBytes()).findings())
            .noneMatch(finding -> finding.severity() == Severity.HIGH);
      }
    }
  }

  @Test
  void thisRepositoryDoesNotHalt() throws Exception {
    assumeTrue(Files.exists(CHECKOUT.resolve(".git")), "Skipped: this is no clone.");
    Process git = new ProcessBuilder("git", "ls-files", "-z").directory(CHECKOUT.toFile()).start();
    String[] names = new String(git.getInputStream().readAllBytes(), UTF_8).split("\0", -1);
    assumeTrue(git.waitFor() == 0, "Skipped: git does not list the files.");
    noneHalts(
        Arrays.stream(names).map(CHECKOUT::resolve).filter(Files::isRegularFile).toList(), 1000);
  }

  private static void noneHalts(List<Path> files, int least) throws IOException {
    assertThat(files.size()).isGreaterThan(least);
    for (Path file : files) {
      assertThat(new Scanner().scan(file.toString(), Files.readAllBytes(file)).findings())
          .noneMatch(finding -> finding.severity() == Severity.HIGH);
    }
  }
}
