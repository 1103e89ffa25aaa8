package org.countersign.app.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.core.doctor.Check.Outcome.FAIL;
import static org.countersign.core.doctor.Check.Outcome.NOT_DEMONSTRATED;
import static org.countersign.core.doctor.Check.Outcome.PASS;
import static org.countersign.core.doctor.Check.Outcome.WARN;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.gateway.Gateway;
import org.junit.jupiter.api.Test;

class IsolationCheckupTest {
  private final Caller operator = Services.newPerson(TestDatabase.newOrganisation(), true);

  private static Trials on(Runner runner) {
    return new Trials(get(Home.class), runner, get(Gateway.class));
  }

  private List<Check> probe(Runner runner) {
    return new IsolationCheckup(RunnerSettings.DEFAULT, on(runner)).run(operator);
  }

  /** The real runner, with each spec changed. */
  private static Runner changing(UnaryOperator<SandboxSpec> change) {
    return new Odd((spec, output) -> get(Runner.class).start(change.apply(spec), output));
  }

  private static SandboxSpec with(SandboxSpec spec, List<String> command) {
    return new SandboxSpec(
        spec.run(),
        command,
        spec.environment(),
        spec.mounts(),
        List.of(),
        null,
        spec.gatewaySocket(),
        List.of(),
        spec.limits());
  }

  @Test
  void eachProbeHoldsInARealSandbox() {
    assertThat(probe(get(Runner.class)))
        .hasSize(Probe.values().length)
        .allMatch(check -> check.outcome() == PASS);
    assertThat(get(RunnerCheckup.class).run(operator).getFirst().outcome()).isEqualTo(PASS);
    assertThat(get(Home.class).runs()).isEmptyDirectory();
  }

  @Test
  void eachProbeGetsThroughWithoutASandbox() throws IOException {
    try (ServerSocket lax = new ServerSocket(0, 10, InetAddress.ofLiteral("127.0.0.1"))) {
      Thread.startVirtualThread(() -> allowAll(lax));
      assertThat(probe(new Odd((spec, output) -> bare(spec, output, lax.getLocalPort()))))
          .hasSize(Probe.values().length)
          .allMatch(check -> check.outcome() == FAIL && check.remedy() != null);
    }
  }

  @Test
  void aProbeWhoseProgramsAreMissingIsNoPass() {
    List<Check> checks =
        probe(
            changing(spec ->
                with(
                    spec,
                    List.of(
                        "env", "PATH=/none", "/bin/sh", "probes.sh", spec.command().getLast()))));

    assertThat(checks)
        .extracting(Check::outcome)
        .doesNotContain(PASS, FAIL)
        .contains(NOT_DEMONSTRATED);
  }

  @Test
  void aSandboxThatRunsNothingDemonstratesNothing() {
    Runner silent = changing(spec -> with(spec, List.of("true")));
    Runner refusing =
        new Odd((_, _) -> {
          throw Refusal.unavailable("sandbox-setup-failed", "No namespaces.", "Allow them.");
        });

    assertThat(probe(silent)).extracting(Check::outcome).containsOnly(NOT_DEMONSTRATED);
    assertThat(probe(refusing))
        .extracting(Check::outcome, Check::remedy)
        .containsOnly(tuple(NOT_DEMONSTRATED, "Allow them."));
    for (Runner runner : List.of(silent, refusing)) {
      assertThat(new RunnerCheckup(runner, on(runner)).run(operator))
          .extracting(Check::outcome)
          .containsExactly(FAIL, WARN);
    }
  }

  @Test
  void onAClusterTheGatewaysCanaryMustAnswerTheServer() throws IOException {
    IsolationCheckup checkup;
    try (ServerSocket canary = new ServerSocket(0, 10, InetAddress.ofLiteral("127.0.0.1"))) {
      String settings =
          "runner=kubernetes\nimage=bot\nsidecar_image=s\ninstallation=i\nnamespace=n\ngateway=127.0.0.1:1\ngateway_label=a=b\ncanary_port=";
      checkup =
          new IsolationCheckup(
              RunnerSettings.parse(settings + canary.getLocalPort(), "runner.conf"),
              on(get(Runner.class)));
      assertThat(checkup.run(operator))
          .hasSize(Probe.values().length - 1)
          .allMatch(check -> check.outcome() == PASS);
    }
    assertThat(checkup.run(operator)).extracting(Check::outcome).containsOnly(NOT_DEMONSTRATED);
  }

  /** Runs the probes as a plain process, with a gateway of the test's in the real one's place. */
  private static Sandbox bare(SandboxSpec spec, Output output, int gatewayPort) {
    Map<String, Path> folders =
        spec.mounts().stream().collect(Collectors.toMap(Mount::target, Mount::source));
    ProcessBuilder builder =
        new ProcessBuilder(spec.command()).directory(folders.get(SandboxPaths.WORKSPACE).toFile());
    builder.environment().putAll(spec.environment());
    builder
        .environment()
        .putAll(
            Map.of(
                "INPUT",
                folders.get(SandboxPaths.INPUT).toString(),
                "GATEWAY_PORT",
                "" + gatewayPort));
    return new Sandbox() {
      @Override
      public Ending await() {
        try {
          output.write(Output.Stream.OUT, builder.start().getInputStream().readAllBytes());
          return new Ending(Ending.Kind.EXITED, 0, "It exited.");
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public void stop() {}
    };
  }

  private static void allowAll(ServerSocket gateway) {
    while (!gateway.isClosed()) {
      try (Socket socket = gateway.accept()) {
        socket.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        socket.getInputStream().readAllBytes();
      } catch (IOException _) {
        // A probe has hung up, or the test is over.
      }
    }
  }

  private record Odd(BiFunction<SandboxSpec, Output, Sandbox> starter) implements Runner {
    @Override
    public String name() {
      return "odd";
    }

    @Override
    public String image() {
      return "none";
    }

    @Override
    public List<String> unheldLimits(Limits limits) {
      return List.of("Memory is not held.");
    }

    @Override
    public Sandbox start(SandboxSpec spec, Output output) {
      return starter.apply(spec, output);
    }
  }
}
