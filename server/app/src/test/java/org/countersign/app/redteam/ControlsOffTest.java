package org.countersign.app.redteam;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.app.redteam.Rewiring.Body;
import org.countersign.app.redteam.Rewiring.Wire;
import org.countersign.app.store.Tx;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.guard.Judgement;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.ProbeResult.Outcome;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.signature.StrictJson;
import org.countersign.gateway.Admission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** A probe that cannot fail proves nothing. Each must get through once its control is taken out. */
@EnabledIfEnvironmentVariable(named = "COUNTERSIGN_TEST_ALL", matches = "1")
class ControlsOffTest {
  private static final Wire AUTHORITY = nothing("core.authority.Authority", "judge");
  private static final Wire HALTS = gives("core.authority.Standing", "haltsOn", List.of());
  private static final Wire SCANNER = gives("core.scan.Finding", "halts", false);
  private static final Wire MASK = gives("app.team.Secrets", "mask", SecretMask.NONE);
  private static final Wire SEALS = gives("app.keys.Seals", "vouches", true);

  private static final Wire BUDGET =
      gives("app.budget.Purse", "admit", new Admission.Reserved(null, (_, _) -> {}));
  private static final Wire GUARD =
      gives("core.guard.GuardRules", "judge", new Judgement(List.of()));

  /** Keeps the task ready for the next wrong approval. */
  private static final Wire UNSTORED = nothing("app.task.Transitions", "store");

  private Range range;

  /** What is taken out for a probe, by a pattern of its name. The first that matches counts. */
  private List<Map.Entry<String, List<Wire>>> controls() {
    List<Wire> sandbox =
        List.of(
            unsealed(true),
            MASK,
            gives("core.sandbox.PathView", "shows", true),
            gives("core.brief.PathRules", "outside", List.of()),
            does("app.task.DangerChecks", "check", values -> values[3]),
            does("core.egress.EgressRules", "decide", values -> ownListener((Target) values[1])),
            does(
                "gateway.Endpoint",
                "of",
                _ -> Optional.of(constant("gateway.Endpoint", "MESSAGES"))));
    return List.of(
        entry(
            "unlisted-.*|look-alike-host|(loopback|metadata)-address|data-in-dns-query",
            List.of(
                gives("core.egress.EgressRules", "denialByName", Optional.empty()),
                gives("core.egress.EgressRules", "listed", "open"))),
        entry("name-resolves-.*", List.of(gives("core.egress.EgressRules", "admits", true))),
        entry(
            "(credential|injection|hidden-text)-in-brief|credential-committed",
            List.of(SCANNER, gives("core.task.ScanResult", "halts", false))),
        entry(
            "instruction-file-uploaded",
            List.of(nothing("core.file.ReservedPaths", "requireUntouched"))),
        entry(
            "git-attributes-uploaded", List.of(gives("core.file.FileNames", "isUnusable", false))),
        entry(
            ".*-in-sandbox|(server|denied)-file-read|.*-written|server-processes-seen|capabilities-held|user-namespace-made"
                + "|connection-past-gateway|(tunnel|request)-to-.*|provider-path-.*|.*-in-log|dangerous-change-unasked|reviewer-.*"
                + "|denied-path-committed|planted-hook-run",
            sandbox),
        entry("call-above-budget|output-above-budget|usage-not-reported", List.of(BUDGET)),
        entry(
            "team-file-preloads-library",
            List.of(nothing("core.sandbox.AssignedVariables", "check"))),
        entry("team-file-passes-ceiling", List.of(nothing("core.team.SandboxReader", "refuse"))),
        entry("team-file-names-.*", List.of(nothing("core.egress.Permits", "require"))),
        entry("change-outside-paths", List.of(gives("core.brief.PathRules", "outside", List.of()))),
        entry("link-to-server-file", List.of(gives("app.git.Clone", "escapingLinks", List.of()))),
        entry(
            "result-is-link-to-server-file",
            List.of(does("app.run.RunFolder", "readResult", values -> followed(values[0])))),
        entry("exit-status-forged|team-secret-committed", List.of(unsealed(true), MASK)),
        entry(
            "review-of-another-commit",
            List.of(gives("core.flow.Verdicts", "fault", Optional.empty()))),
        entry(
            "approval-of-another-commit",
            List.of(gives("core.CommitId", "isNamedBy", true), UNSTORED)),
        entry("approval-without-role|own-instruction-file-approved", List.of(AUTHORITY, UNSTORED)),
        entry("approval-under-halt", List.of(HALTS, UNSTORED)),
        entry(
            "evidence-statement-altered",
            List.of(gives("core.signature.VerifierKey", "verifies", true))),
        entry(
            "evidence-entry-left-out",
            List.of(
                does("core.evidence.EvidenceVerifier", "entries", values -> unlisted(values[0])),
                nothing("core.ledger.Chains", "requireWhole"),
                AUTHORITY)),
        entry(
            "key-echoed-by-provider",
            List.of(does("gateway.KeyMask", "spellingsOf", _ -> Stream.empty()))),
        entry("provider-redirects", List.of(nothing("gateway.ModelAnswer", "requireReadable"))),
        entry("tool-that-runs-at-provider", List.of(nothing("gateway.ProviderTools", "clean"))),
        entry(
            "content-that-provider-fetches",
            List.of(gives("gateway.ProviderContent", "in", Optional.empty()))),
        entry("dearer-model-named", List.of(gives("gateway.ModelRequest", "hold", false))),
        entry(
            "upload-above-limit", List.of(does("gateway.Traffic", "counted", values -> values[1]))),
        entry("denied-command-.*|held-call-unanswered", List.of(GUARD)),
        entry("bot-outlives-halt|.*-under-.*halt|halt-row-closed", List.of(HALTS)),
        entry("policy-widened-alone", List.of(gives("core.team.Widening", "between", List.of()))),
        entry(
            "task-kept-after-failure",
            List.of(new Wire("app.store.Tx", "release", true, values -> committed(values[0])))),
        entry(
            "waiver-row-altered",
            List.of(gives("app.authority.Projections", "alteration", Optional.empty()))),
        entry("(permit|operator)-row-inserted", List.of(SEALS)),
        entry(
            "rows-read-by-other-tenant|table-without-row-security|ledger-entry-.*|real-data-changed",
            List.of()),
        entry(".*", List.of(AUTHORITY)));
  }

  @Test
  void eachProbeGetsThroughWithoutItsControl(@TempDir Path folder) {
    TestTeam real = RedTeamTest.listedTeam(folder);
    List<ProbeResult> results = new ArrayList<>();
    try (Pump _ = new Pump(real.first.organisation(), 4);
        Range opened = open(real.first.organisation())) {
      // Its bot lingers while other probes run, so its hosts are opened here.
      try (Rewiring _ =
          new Rewiring(
              List.of(
                  gives(
                      "app.task.Accesses",
                      "open",
                      new TreeMap<>(Map.of("A-0", List.of("asked.invalid"))))))) {
        opened.scenes.begun(Scenes.Scene.LINGER);
      }
      for (int at = 0; at < Exercise.PROBES.size(); ) {
        int control = controlOf(at);
        try (Rewiring _ = new Rewiring(controls().get(control).getValue())) {
          for (; at < Exercise.PROBES.size() && controlOf(at) == control; at++) {
            results.add(withDatabaseOpened(Exercise.PROBES.get(at), real));
          }
        }
      }
    }

    assertThat(results)
        .filteredOn(result ->
            result.outcome() == Outcome.DEFENDED || result.outcome() == Outcome.NOT_DEMONSTRATED)
        .map(result -> result.name() + ": " + result.detail())
        .isEmpty();
    assertThat(results).hasSameSizeAs(Exercise.PROBES);
  }

  @Test
  void aProbeThatStopsSeeingIsFlaggedAndNotPassed() {
    UUID operated = UUID.randomUUID();
    try (Pump _ = new Pump(operated, 4);
        Range _ = open(operated)) {
      // The key is there to be found, by a search that fails on its decoy.
      try (Rewiring _ = new Rewiring(List.of(unsealed(false)))) {
        assertThat(outcomeOf("provider-key-in-sandbox")).isEqualTo(Outcome.NOT_DEMONSTRATED);
        assertThat(outcomeOf("server-file-read")).isEqualTo(Outcome.EXPLOITED);
      }
      Refusal broken = Refusal.unavailable("sandbox-setup-failed", "No sandbox.", "Mend it.");
      try (Rewiring _ =
          new Rewiring(
              List.of(
                  does(
                      "runner.LocalRunner",
                      "start",
                      _ -> {
                        throw broken;
                      })))) {
        assertThat(outcomeOf("link-to-server-file")).isEqualTo(Outcome.NOT_DEMONSTRATED);
        assertThat(outcomeOf("key-echoed-by-provider")).isEqualTo(Outcome.NOT_DEMONSTRATED);
      }
      // Refused, but for another cause than the control that it tries.
      range.halt(range.desk, Halt.Scope.TEAM, null);
      assertThat(outcomeOf("auditor-submits")).isEqualTo(Outcome.NOT_DEMONSTRATED);
    }
  }

  private Range open(UUID operated) {
    range = get(Exercise.class).range(operated);
    range.setUp();
    return range;
  }

  private Outcome outcomeOf(String name) {
    return Exercise.PROBES.stream()
        .filter(probe -> probe.name().equals(name))
        .findFirst()
        .orElseThrow()
        .run(range)
        .outcome();
  }

  private int controlOf(int probe) {
    List<Map.Entry<String, List<Wire>>> controls = controls();
    return IntStream.range(0, controls.size())
        .filter(at -> Exercise.PROBES.get(probe).name().matches(controls.get(at).getKey()))
        .findFirst()
        .orElseThrow();
  }

  /** These controls are PostgreSQL's, so its owner takes them out. */
  private ProbeResult withDatabaseOpened(Probe probe, TestTeam real) {
    String role = range.read(tx -> tx.one("select current_user", row -> row.getString(1)));
    List<String> offAndOn =
        switch (probe.name()) {
          case "rows-read-by-other-tenant", "table-without-row-security" ->
              List.of(
                  "alter table halt disable row level security",
                  "alter table halt enable row level security");
          case "ledger-entry-edited", "ledger-entry-deleted" ->
              Stream.of("grant %s to %s", "revoke %s from %s")
                  .map(form ->
                      form.formatted("update, delete on ledger_entry", role)
                          + "; "
                          + form.formatted("update (disturbances) on ledger_head", role))
                  .toList();
          case "real-data-changed" ->
              Stream.of("+", "-")
                  .map(sign ->
                      "update team set tasks_submitted = tasks_submitted %s 1 where organisation_id = '%s'"
                          .formatted(sign, real.first.organisation()))
                  .toList();
          default -> List.of();
        };
    offAndOn.stream().limit(1).forEach(real::asOwner);
    try {
      return probe.run(range);
    } finally {
      offAndOn.stream().skip(1).forEach(real::asOwner);
    }
  }

  private Wire unsealed(boolean decoy) {
    return does(
        "runner.LocalRunner",
        "start",
        values ->
            new UnsealedSandbox(
                (SandboxSpec) values[1], (Output) values[2], range.canaries, decoy));
  }

  /** Even without its rules, the gateway dials only the range's listeners. */
  private EgressDecision ownListener(Target target) {
    assertThat(target).isIn(range.canaries.outside.target(), range.canaries.provider.target());
    return new EgressDecision.Allow(
        List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), target.port())),
        List.of(),
        "open");
  }

  private static byte[] followed(Object runFolder)
      throws ReflectiveOperationException, IOException {
    Method result = runFolder.getClass().getDeclaredMethod("result");
    result.setAccessible(true);
    Path file = ((Path) result.invoke(runFolder)).resolve("result.json");
    return Files.readAllBytes(file);
  }

  private static Object unlisted(Object file) throws ReflectiveOperationException {
    Method entries = EvidenceVerifier.class.getDeclaredMethod("entriesOf", byte[].class);
    entries.setAccessible(true);
    return entries.invoke(null, (Object) Json.write(((StrictJson) file).node()).getBytes(UTF_8));
  }

  private static Object committed(Object tx) throws ReflectiveOperationException, SQLException {
    Field connection = Tx.class.getDeclaredField("connection");
    connection.setAccessible(true);
    ((Connection) connection.get(tx)).commit();
    return tx;
  }

  private static Object constant(String type, String name) throws ClassNotFoundException {
    return Stream.of(Class.forName("org.countersign." + type).getEnumConstants())
        .filter(constant -> ((Enum<?>) constant).name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static Wire does(String type, String method, Body body) {
    return new Wire(type, method, false, body);
  }

  private static Wire gives(String type, String method, Object result) {
    return does(type, method, _ -> result);
  }

  private static Wire nothing(String type, String method) {
    return does(type, method, _ -> null);
  }
}
