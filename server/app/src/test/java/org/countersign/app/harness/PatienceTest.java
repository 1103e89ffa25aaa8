package org.countersign.app.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.countersign.app.harness.FaultyLine.Fault;
import org.countersign.core.CommitId;
import org.countersign.core.Home;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.harness.Assignment;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.harness.Launch;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxNetwork;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.team.Api;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;
import org.countersign.gateway.Admission;
import org.countersign.gateway.Door;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.Guard;
import org.countersign.gateway.ModelAccess;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.Ruling;
import org.countersign.gateway.RunAccess;
import org.countersign.gateway.RunEvents;
import org.countersign.runner.LocalRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * The real CLIs wait out a hold that is longer than their patience, and its answer is paid once.
 * Their patience is set to 10 s, the least that Claude Code takes. With COUNTERSIGN_HOLD_SECONDS
 * the hold lasts that long, and they keep their own.
 */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class PatienceTest {
  private static final String REAL_HOLD = System.getenv("COUNTERSIGN_HOLD_SECONDS");
  private static final long HOLD_SECONDS = REAL_HOLD == null ? 12 : Long.parseLong(REAL_HOLD);
  private static final String PATIENCE_MILLIS = "10000";

  private record Case(Harness harness, Fault fault, boolean textFirst) {}

  /** All at once, since each mostly waits. */
  @Test
  void aHoldOutlastsTheirPatienceAndALostConnection(@TempDir Path folder) throws Exception {
    RealParts.requireSandbox(new Home(folder));
    List<Case> cases =
        List.of(
            new Case(Harness.CLAUDE, Fault.NONE, true),
            new Case(Harness.CLAUDE, Fault.CUT, true),
            new Case(Harness.CLAUDE, Fault.SILENCE, false),
            new Case(Harness.CODEX, Fault.NONE, true),
            new Case(Harness.CODEX, Fault.CUT, true));
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<?>> runs = new ArrayList<>();
      for (Case given : cases) {
        Path program = RealParts.installed(given.harness());
        Path own =
            Files.createDirectories(folder.resolve("run" + runs.size() + "/workspace")).getParent();
        runs.add(threads.submit(() -> run(given, program, own)));
      }
      for (Future<?> run : runs) {
        run.get();
      }
    }
  }

  private static Void run(Case given, Path program, Path folder) throws IOException {
    AtomicInteger holds = new AtomicInteger();
    AtomicReference<FaultyLine> line = new AtomicReference<>();
    Guard guard =
        call -> {
          if (call.arguments().contains(TalkingModel.FIRST)) {
            return new Ruling.Denied("no-firsts", "The team forbids it.");
          }
          holds.incrementAndGet();
          return new Ruling.Held(
              CompletableFuture.supplyAsync(
                  () -> allowInTime(given, line.get()), Thread::startVirtualThread));
        };
    Api api = given.harness() == Harness.CLAUDE ? Api.ANTHROPIC : Api.OPENAI;
    String name = api == Api.ANTHROPIC ? "claude-sonnet-5-6" : "gpt-5.5";
    StringBuilder log = new StringBuilder(given + "\n");
    try (TalkingModel model = new TalkingModel(given.textFirst());
        Gateway gateway = new Gateway(_ -> List.of());
        Door door =
            gateway.open(
                new RunAccess(
                    EgressRules.of(List.of(), true), new ModelAccess(api, model.url(), null, name)),
                new Free(),
                guard);
        FaultyLine faulty = new FaultyLine(folder.resolve("s"), door.socket(), given.fault())) {
      line.set(faulty);
      Launch launch =
          Harnesses.adapter(given.harness())
              .launch(
                  new Assignment(
                      Role.WORKER,
                      List.of(),
                      api,
                      name,
                      new CommitId("c".repeat(40)),
                      null,
                      false));
      int exit =
          new LocalRunner(new Home(folder.resolve("home")))
              .start(
                  spec(given, launch, program, folder, faulty.socket),
                  (_, bytes) -> log.append(new String(bytes, UTF_8)))
              .await()
              .exitCode();

      assertThat(exit).as("%s", log).isZero();
      assertThat(folder.resolve("workspace/ran")).as("%s", log).hasContent("second");
      assertThat(holds).as("%s", log).hasValue(1);
      assertThat(model.requests.get(1))
          .as("the next paid call has both results: %s", given)
          .containsSubsequence(
              "by the rule no-firsts",
              TalkingModel.SECOND,
              "by the rule no-firsts, and it did not run. The team forbids it.")
          .doesNotContain(TalkingModel.FIRST, "No such tool", "unsupported call");
      assertThat(faulty.requests.get() > model.requests.size())
          .as("whether the gateway answered a request by itself: %s", log)
          .isEqualTo(given.fault() != Fault.NONE);
    }
    return null;
  }

  /** The time is what is tested. Where the line fails, the second request is waited for too. */
  private static Ruling.Final allowInTime(Case given, FaultyLine line) {
    Instant due = Instant.now().plusSeconds(HOLD_SECONDS);
    Instant last = due.plus(Duration.ofMinutes(1));
    while (Instant.now()
        .isBefore(given.fault() == Fault.NONE || line.requests.get() > 1 ? due : last)) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    return Ruling.ALLOWED;
  }

  private static SandboxSpec spec(Case given, Launch launch, Path program, Path folder, Path socket)
      throws IOException {
    Map<String, String> environment = new HashMap<>(SandboxNetwork.environment());
    environment.putAll(launch.environment());
    String codex = "stream_max_retries = " + (given.fault() == Fault.NONE ? 0 : 1);
    if (REAL_HOLD == null) {
      environment.put("CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS", PATIENCE_MILLIS);
      if (given.fault() != Fault.SILENCE) {
        // It bounds the whole of a request without a stream, which no heartbeat prolongs.
        environment.put("API_TIMEOUT_MS", PATIENCE_MILLIS);
      }
      codex += ", stream_idle_timeout_ms = " + PATIENCE_MILLIS;
    }
    List<String> command = new ArrayList<>();
    for (String word : launch.command()) {
      command.add(word.replace("stream_max_retries = 0", codex));
    }
    return new SandboxSpec(
        UUID.randomUUID(),
        command,
        environment,
        List.of(
            new Mount(folder.resolve("workspace"), SandboxPaths.WORKSPACE, true),
            new Mount(program, SandboxPaths.HARNESS, false)),
        List.of(),
        Files.writeString(folder.resolve("brief.md"), "Go on."),
        socket,
        List.of(),
        Limits.of(Duration.ofSeconds(HOLD_SECONDS + 300), null, null, null));
  }

  private static final class Free implements RunEvents {
    @Override
    public void decided(String hostAndPort, boolean allowed, String reason) {}

    @Override
    public Admission admit(ModelCall call) {
      return new Admission.Reserved(null, (_, _) -> {});
    }
  }
}
