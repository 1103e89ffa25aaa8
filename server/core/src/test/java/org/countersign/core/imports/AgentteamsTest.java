package org.countersign.core.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentteamsTest {
  private static final String KEY = "example-only-hmac-key-" + "0123456789-abcdefghij";
  private static final ImportOptions KEYED = new ImportOptions(null, null, null, KEY, KEY, KEY);
  private static final String DECISIONS = "references/security-decisions.log.csv";
  private static final String PLAIN =
      "timestamp,requesting_agent,action_reviewed,verdict,conditions,conditions_verified\n";

  @ParameterizedTest
  @CsvSource({"agentteams-rc6, 13", "agentteams-1.0, 4"})
  void withTheKeyEverySignatureIsVerified(String folder, int rows) throws IOException {
    Planned planned = new Planned(Tool.AGENTTEAMS, Planned.vectors(folder), KEYED);

    assertThat(planned.report.problems()).isEmpty();
    assertThat(planned.pieces(Piece.History.class))
        .filteredOn(each -> "verified".equals(each.signature()))
        .hasSize(rows);
    assertThat(planned.plan.changesTeam()).isFalse();
  }

  @Test
  void onlyTheHaltThatNobodyRetractedIsRaised() throws IOException {
    assertThat(
            new Planned(Tool.AGENTTEAMS, Planned.vectors("agentteams-rc6"), KEYED)
                .pieces(Piece.Stop.class))
        .extracting(Piece.Stop::reason)
        .containsExactly("agentteams, 2026-12-24, migrate-001: schema unclear");
  }

  @Test
  void aRemovedRowBreaksTheChainEvenWithoutTheKey() throws IOException {
    String cut = Planned.vectors("agentteams-rc6").get("decisions-row-removed.csv");

    assertThat(new Planned(Tool.AGENTTEAMS, Map.of("cut.csv", cut)).report.problems())
        .singleElement()
        .asString()
        .startsWith("cut.csv:7: the chain breaks");
  }

  @ParameterizedTest
  @CsvSource({
    "agentteams-rc6, security-waivers, OPS-10, OPS-11, :5: the signature",
    "agentteams-rc6, capability-grants, read;write, read, :3: the signature",
    "agentteams-rc6, capability-grants, OPS-21, OPS-20, :3: the chain",
    "agentteams-1.0, security-decisions, docs/api, docs, :3: the signature",
    "agentteams-1.0, security-decisions, backup b-7, none, :2: the conditions"
  })
  void anEditedRowIsAProblem(String folder, String ledger, String from, String to, String told)
      throws IOException {
    Map<String, String> files = Planned.vectors(folder);
    files.compute("references/" + ledger + ".log.csv", (_, text) -> text.replace(from, to));

    assertThat(new Planned(Tool.AGENTTEAMS, files, KEYED).report.problems())
        .anyMatch(problem -> problem.contains(told));
  }

  @Test
  void datesThatASpreadsheetRewroteAreNamedAsTheCause() {
    String log =
        "date,plan_slug,step,decision,status,conditions,conditions_verified,evidence,owner,prev_digest,signature\n%s,tidy,1,wipe-1,HALT,,,,security,,%s\n";

    assertThat(problems(log.formatted("20.12.2026", "00")))
        .last()
        .asString()
        .contains(":2: this date", "spreadsheet");
    assertThat(problems(log.formatted("2026-12-20", "00")))
        .singleElement()
        .asString()
        .contains("the signature");
    assertThat(problems(log.formatted("20.12.2026", ""))).isEmpty();
  }

  private static List<String> problems(String log) {
    return new Planned(Tool.AGENTTEAMS, Map.of(DECISIONS, log), KEYED).report.problems();
  }

  @Test
  void aRetractionWhoseSignatureWasTakenOffLiftsNothing() throws IOException {
    Map<String, String> files = Planned.vectors("agentteams-rc6");
    files.compute(DECISIONS, (_, text) -> text.replaceFirst("511ac5\\w+", ""));

    assertThat(new Planned(Tool.AGENTTEAMS, files, KEYED).pieces(Piece.Stop.class)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "security, wipe-1, done, 0",
    "worker, wipe-1, done, 1",
    "security, wipe-1, '', 1",
    "security, wipe-2, done, 1"
  })
  void aRetractionNeedsAnApproverGroundsAndTheSameId(
      String author, String id, String grounds, int open) {
    String log =
        PLAIN
            + "1,worker,wipe-1,halt,,\n2,%s,%s,HALT-RETRACTED,%s,\n".formatted(author, id, grounds);

    assertThat(new Planned(Tool.AGENTTEAMS, Map.of(DECISIONS, log)).pieces(Piece.Stop.class))
        .hasSize(open);
  }

  @Test
  void aHaltThatAnUncheckedRetractionClosesIsNamed() {
    String log =
        PLAIN.replace("\n", ",signature\n")
            + "1,worker,wipe-1,HALT,,,\n2,security,wipe-1,HALT-RETRACTED,done,,00\n";

    assertThat(new Planned(Tool.AGENTTEAMS, Map.of(DECISIONS, log)).reasons("#1 wipe-1"))
        .startsWith("This halt is not raised");
  }

  @Test
  void inAGovernedTeamAnUnsignedRetractionLiftsNothing() {
    Map<String, String> files =
        Map.of(
            DECISIONS,
            PLAIN + "1,worker,wipe-1,HALT,,\n2,security,wipe-1,HALT-RETRACTED,done,\n",
            "references/agent-privilege.json",
            "{\n  \"enforce_decision_signing\": true\n}\n");

    assertThat(new Planned(Tool.AGENTTEAMS, files).pieces(Piece.Stop.class)).hasSize(1);
  }

  @Test
  void aGovernedTeamWhoseSettingsWereRemovedIsNotImported() {
    Map<String, String> files =
        new HashMap<>(
            Map.of(DECISIONS, PLAIN + "1,worker,wipe-1,HALT,,\n", "signing-governed.marker", ""));
    assertThat(new Planned(Tool.AGENTTEAMS, files).plan.problems())
        .singleElement()
        .asString()
        .contains("agent-privilege.json is missing");

    files.put("references/agent-privilege.json", "{}");
    assertThat(new Planned(Tool.AGENTTEAMS, files).plan.problems()).isEmpty();
  }

  @Test
  void aLedgerReadsAlikeFromASpreadsheet() {
    String log = PLAIN + "1,security,wipe-1,HALT,\"Größe, alt\",\n";
    String saved =
        "\uFEFFDecisions\r\n\r\n"
            + PLAIN.toUpperCase(Locale.ROOT).replace(",", " ; ").replace('_', ' ')
            + ";;;;;\r\n1;security;wipe-1;HALT;Größe, alt\r\nTotal;1\r\n";

    assertThat(new Planned(Tool.AGENTTEAMS, Map.of(DECISIONS, saved)).plan.steps())
        .hasSize(2)
        .isEqualTo(new Planned(Tool.AGENTTEAMS, Map.of(DECISIONS, log)).plan.steps());
    Planned.refuses(
        "bad-csv", () -> new Planned(Tool.AGENTTEAMS, Map.of(DECISIONS, log + "2,\"open")));
  }
}
