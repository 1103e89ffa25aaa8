package org.countersign.runner.container;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.runner.Amounts;
import org.countersign.runner.Folders;
import org.countersign.runner.Leftovers;
import org.countersign.runner.Refusals;
import org.countersign.runner.Unheld;
import org.jspecify.annotations.Nullable;

/**
 * Runs each command in a container of Podman or Docker on this machine. It pulls no image. Under
 * root it changes the owners of the mounts as the local runner does.
 */
public final class ContainerRunner implements Runner {
  private static final System.Logger LOG = System.getLogger(ContainerRunner.class.getName());

  static final String CGROUP_REMEDY =
      "Use cgroups of version 2, give the server's user a session with `loginctl enable-linger`, and delegate cpu, memory and pids to it.";

  private final Home home;
  private final RunnerSettings settings;
  private final Engine engine;
  private final InitProgram init;
  private volatile @Nullable EngineFacts facts;

  /** Needs no engine yet: a machine that lacks something refuses when a run starts. */
  public ContainerRunner(Home home, RunnerSettings settings) {
    this(home, settings, System.getenv());
  }

  /** With other variables than the server's, by which the engine and its settings are found. */
  public ContainerRunner(Home home, RunnerSettings settings, Map<String, String> environment) {
    this.home = home;
    this.settings = settings;
    engine = new Engine(settings.engine(), environment);
    init = new InitProgram(engine, settings.image(), home.cache().resolve("init"));
  }

  @Override
  public String name() {
    return "container";
  }

  @Override
  public String image() {
    return settings.image();
  }

  @Override
  public boolean usesImages() {
    return true;
  }

  @Override
  public List<String> unheldLimits(Limits limits) {
    try {
      return unheld(limits).stream().map(Unheld::sentence).toList();
    } catch (Refusal noEngine) {
      // The start gives that refusal.
      return List.of();
    }
  }

  @Override
  public Sandbox start(SandboxSpec spec, Output output) {
    String imageName = settings.imageFor(spec.placement());
    Refusals.checkPorts(spec);
    for (Unheld limit : unheld(spec.limits())) {
      if (limit.set()) {
        throw Refusals.limitNotHeld(limit.sentence(), CGROUP_REMEDY);
      }
    }
    try {
      Refusals.checkSources(spec, Folders.real(home.root()));
      Image image = Image.find(engine, imageName);
      Path program = init.file();
      return new Container(engine, spec, image).start(program, facts(), settings.cpus(), output);
    } catch (IOException e) {
      throw Refusals.setupFailed(
          e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString());
    }
  }

  /** Removes the containers and temporary folders of killed servers. Leaves live runs alone. */
  public void sweep() {
    try {
      engine
          .ask("ps", "--all", "--filter", "name=" + Leftovers.PREFIX, "--format", "{{.Names}}")
          .lines()
          .filter(Leftovers::isAbandoned)
          .forEach(engine::remove);
    } catch (IOException | Refusal e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot sweep containers: {0}", e.getMessage());
    }
    Leftovers.sweepFolders();
  }

  EngineFacts facts() {
    EngineFacts known = facts;
    if (known == null) {
      known = EngineFacts.of(engine);
      facts = known;
    }
    return known;
  }

  /** The digest of the bot image that the engine holds now. */
  public String imageId() {
    return Image.find(engine, settings.image()).id();
  }

  List<Unheld> unheld(Limits limits) {
    EngineFacts engineFacts = facts();
    List<Unheld> unheld = new ArrayList<>();
    if (!engineFacts.holdsMemory()) {
      unheld.add(
          new Unheld(
              "memory",
              limits.memory().set(),
              "without a cgroup, nothing holds the limit of %s."
                  .formatted(Amounts.bytes(limits.memory().value()))));
    }
    if (!engineFacts.holdsProcesses()) {
      unheld.add(
          new Unheld(
              "processes",
              limits.processes().set(),
              "without a cgroup, the limit of %s is only sampled."
                  .formatted(limits.processes().value())));
    }
    if (!engineFacts.holdsCpu()) {
      unheld.add(
          new Unheld(
              "cpus",
              false,
              "without a cgroup, nothing holds the limit of %s.".formatted(settings.cpus())));
    }
    return unheld;
  }
}
