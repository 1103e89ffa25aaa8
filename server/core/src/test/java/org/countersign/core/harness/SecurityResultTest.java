package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.security.FindingKind;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.team.Role;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class SecurityResultTest {
  private final ObjectNode result = Json.MAPPER.createObjectNode().put("commit", "abcdef1");
  private final ObjectNode checks = result.putObject("checks");

  @BeforeEach
  void findNothing() {
    Stream.of(SecurityCheck.values()).forEach(check -> checks.putArray(check.word()));
  }

  private ReviewReport read() {
    return new CommandTranscript().judgement(Role.SECURITY, 0, Json.write(result).getBytes(UTF_8));
  }

  @Test
  void itsOwnVerdictIsNotRead() {
    result.put("verdict", "PASS");
    checks.withArrayProperty("pathways").addObject().put("kind", "way-in").put("detail", "a.sh:1");

    assertThat(read())
        .isEqualTo(
            new ReviewReport.Checked(
                "abcdef1",
                List.of(new SecurityFinding(SecurityCheck.PATHWAYS, FindingKind.WAY_IN, "a.sh:1")),
                List.of()));
  }

  @ParameterizedTest
  @EnumSource
  void aReportThatLacksACheckIsNoVerdict(SecurityCheck check) {
    checks.remove(check.word());

    assertThat(read())
        .isInstanceOfSatisfying(
            ReviewReport.Missing.class,
            missing -> assertThat(missing.why()).contains(check.word()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "\"none\"",
        "{}",
        "[null]",
        "[\"way-in\"]",
        "[{\"kind\": \"way-in\"}]",
        "[{\"kind\": \"harmless\", \"detail\": \"d\"}]",
        "[{\"kind\": \"beyond-brief\", \"detail\": \"d\"}]"
      })
  void whatHasNoRowInTheTableIsNoVerdict(String findings) {
    checks.set("pathways", Json.MAPPER.readTree(findings));

    assertThat(read()).isInstanceOf(ReviewReport.Missing.class);
  }

  @Test
  void anEleventhCheckOrAMissingCommitIsNoVerdict() {
    checks.putArray("other");
    assertThat(read()).isInstanceOf(ReviewReport.Missing.class);

    checks.remove("other");
    result.remove("commit");
    assertThat(read()).isInstanceOf(ReviewReport.Missing.class);
  }

  @Test
  void aFloodOfSmallFindingsHidesNoHalt() {
    for (int i = 0; i < 500; i++) {
      checks.withArrayProperty("secrets").addObject().put("kind", "unsure").put("detail", "d");
    }
    checks
        .withArrayProperty("dependencies")
        .addObject()
        .put("kind", "malicious-package")
        .put("detail", "d");

    assertThat(((ReviewReport.Checked) read()).findings())
        .hasSize(51)
        .last()
        .extracting(SecurityFinding::kind)
        .isEqualTo(FindingKind.MALICIOUS_PACKAGE);
  }

  @Test
  void aModelsLastWordsMayHoldIt() {
    assertThat(FinalText.review(Role.SECURITY, "All done: " + result, null))
        .isInstanceOf(ReviewReport.Checked.class);
  }
}
