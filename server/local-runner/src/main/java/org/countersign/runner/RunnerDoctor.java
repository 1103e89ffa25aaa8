package org.countersign.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Check.Outcome;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;

/** Finds what stands in the local runner's way. It needs no server, and leaves the home alone. */
public final class RunnerDoctor {
  private static final String NAMESPACES = "user namespaces";
  private static final String SANDBOX = "sandbox";

  private RunnerDoctor() {}

  public static List<Check> checks(Home home) {
    return checks(home, Host.current());
  }

  static List<Check> checks(Home home, Host host) {
    List<Check> checks = new ArrayList<>();
    checks.add(attempt("bubblewrap", () -> host.bubblewrap().version()));
    checks.add(attempt("socat", () -> host.socat().toString()));
    LocalRunner runner = new LocalRunner(home, host);
    if (checks.stream().allMatch(check -> check.outcome() == Outcome.PASS)) {
      checks.addAll(trySandbox(runner));
    }
    checks.addAll(limits(runner.unheld(Limits.defaults()), LocalRunner.CGROUP_REMEDY));
    return checks;
  }

  /** A warning for each, or one check that passes. */
  public static List<Check> limits(List<Unheld> unheld, String remedy) {
    List<Check> checks = new ArrayList<>();
    for (Unheld limit : unheld) {
      checks.add(
          new Check(
              limit.name() + " limit", Outcome.WARN, "Not held: " + limit.why() + " " + remedy));
    }
    if (unheld.isEmpty()) {
      checks.add(new Check("limits", Outcome.PASS, "This machine holds every default limit."));
    }
    return checks;
  }

  /** Passes with the finding, or fails with the refusal. */
  public static Check attempt(String name, Supplier<String> finding) {
    try {
      return new Check(name, Outcome.PASS, finding.get());
    } catch (Refusal refusal) {
      return new Check(name, Outcome.FAIL, refusal.getMessage());
    }
  }

  private static List<Check> trySandbox(LocalRunner runner) {
    Check trial = trial(runner);
    return trial.outcome() == Outcome.PASS
        ? List.of(new Check(NAMESPACES, Outcome.PASS, "Bubblewrap can make them."), trial)
        : List.of(trial);
  }

  /** Runs one command on any runner that shares this machine's files. */
  public static Check trial(Runner runner) {
    try {
      return probe(runner);
    } catch (Refusal refusal) {
      String name = refusal.code().equals(UserNamespaces.CODE) ? NAMESPACES : SANDBOX;
      String detail =
          refusal.remedy().contains("countersign doctor") ? refusal.reason() : refusal.getMessage();
      return new Check(name, Outcome.FAIL, detail);
    } catch (IOException e) {
      return cannotPrepare(e);
    }
  }

  public static Check cannotPrepare(IOException cause) {
    return new Check(
        SANDBOX,
        Outcome.FAIL,
        "Cannot prepare a trial in %s (%s). Make that folder writable."
            .formatted(Stage.parent(), cause));
  }

  private static Check probe(Runner runner) throws IOException {
    Path folder = Files.createTempDirectory("countersign");
    try (ServerSocketChannel gateway = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      Path socket = folder.resolve("gateway");
      gateway.bind(UnixDomainSocketAddress.of(socket));
      Path workspace = Files.createDirectory(folder.resolve("workspace"));
      SandboxSpec spec =
          new SandboxSpec(
              UUID.randomUUID(),
              List.of("sh", "-c", "echo done >trial"),
              Map.of(),
              List.of(new Mount(workspace, SandboxPaths.WORKSPACE, true)),
              List.of(),
              null,
              socket,
              List.of(),
              Limits.of(Duration.ofSeconds(30), null, null, null));
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      Ending ending = runner.start(spec, (stream, bytes) -> printed.writeBytes(bytes)).await();
      return ending.succeeded() && Files.exists(workspace.resolve("trial"))
          ? new Check(SANDBOX, Outcome.PASS, "A trial command ran and handed a file back.")
          : new Check(
              SANDBOX,
              Outcome.FAIL,
              ("A trial command failed. " + ending.detail() + " " + printed.toString(UTF_8))
                  .strip());
    } finally {
      Folders.delete(folder);
    }
  }
}
