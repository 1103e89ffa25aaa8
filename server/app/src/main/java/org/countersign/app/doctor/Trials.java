package org.countersign.app.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.core.Home;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Permits;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.text.Printable;
import org.countersign.gateway.Admission;
import org.countersign.gateway.Door;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.Ruling;
import org.countersign.gateway.RunAccess;
import org.countersign.gateway.RunEvents;
import org.countersign.runner.Folders;

/** Runs the doctor's own commands on the installation's runner. They get no model and no key. */
@Service
final class Trials {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

  private final Home home;
  private final Runner runner;
  private final Gateway gateway;

  @Inject
  Trials(Home home, Runner runner, Gateway gateway) {
    this.home = home;
    this.runner = runner;
    this.gateway = gateway;
  }

  record Result(Ending ending, String printed) {
    /** How it ended, and the start of what it printed. */
    String explanation() {
      return (ending.detail() + "\n" + Printable.clip(printed, 300)).strip();
    }
  }

  Trial open(Caller operator) {
    return new Trial(operator.organisation());
  }

  /** One sandbox, whose folders are on the server's disk until it is closed. */
  final class Trial implements AutoCloseable {
    private final Path root = home.runs().resolve(UUID.randomUUID().toString());
    private final List<Mount> mounts = new ArrayList<>();
    private final UUID organisation;

    private Trial(UUID organisation) {
      this.organisation = organisation;
      mount(folder("workspace"), SandboxPaths.WORKSPACE, true);
      mount(folder("home"), SandboxPaths.HOME, true);
    }

    /** A sandbox sees it only if it is mounted. */
    Path folder(String name) {
      try {
        return Files.createDirectories(root.resolve(name));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void mount(Path folder, String target, boolean writable) {
      mounts.add(new Mount(folder, target, writable));
    }

    /** The gateway lets it through to the {@code listed} services alone. */
    Result run(List<String> command, Map<String, String> variables, List<String> listed) {
      RunAccess access = new RunAccess(EgressRules.of(listed, Permits.of(listed)), null);
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      try (Door door =
          gateway.open(access, new Unmetered(), _ -> new Ruling.Denied("no-tools", ""))) {
        SandboxSpec spec =
            new SandboxSpec(
                    UUID.randomUUID(),
                    command,
                    variables,
                    mounts,
                    List.of(),
                    null,
                    door.socket(),
                    List.of(),
                    Limits.of(TIME_LIMIT, null, null, null))
                // Where each team has a namespace, the doctor's is named after the organisation.
                .placed(new Placement(organisation, organisation, null));
        Sandbox sandbox = runner.start(spec, (_, bytes) -> printed.writeBytes(bytes));
        try {
          return new Result(sandbox.await(), printed.toString(UTF_8));
        } finally {
          sandbox.release();
        }
      }
    }

    @Override
    public void close() {
      Folders.delete(root);
    }
  }

  private static final class Unmetered implements RunEvents {
    @Override
    public void decided(String hostAndPort, boolean allowed, String reason) {}

    @Override
    public Admission admit(ModelCall call) {
      throw new IllegalStateException("A trial has no model.");
    }
  }
}
