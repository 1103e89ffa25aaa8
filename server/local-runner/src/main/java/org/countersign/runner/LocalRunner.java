package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.countersign.core.Home;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.jspecify.annotations.Nullable;

/**
 * Runs each command in a bubblewrap sandbox on this machine. Under root it changes the owner of the
 * writable mounts and the gateway's socket, and opens the read-only mounts to other users, so keep
 * all of them inside a private folder.
 */
public final class LocalRunner implements Runner {

  static final String CGROUP_REMEDY =
      "Give the server a cgroup: systemd-run --user --scope -p Delegate=yes ./countersign up";

  private final HostImage image = new HostImage(Path.of("/"));
  private final Home home;
  private final Host host;
  private volatile Host.@Nullable Bubblewrap bubblewrap;

  /** Needs no bubblewrap yet: a machine that lacks something refuses when a run starts. */
  public LocalRunner(Home home) {
    this(home, Host.current());
  }

  LocalRunner(Home home, Host host) {
    this.home = home;
    this.host = host;
  }

  /** Takes bubblewrap for the given version, to use no option that is newer. */
  LocalRunner(Home home, Host host, Host.Bubblewrap bubblewrap) {
    this(home, host);
    this.bubblewrap = bubblewrap;
  }

  @Override
  public String name() {
    return "local";
  }

  @Override
  public String image() {
    return image.digest();
  }

  @Override
  public List<String> unheldLimits(Limits limits) {
    return unheld(limits).stream().map(Unheld::sentence).toList();
  }

  @Override
  public Sandbox start(SandboxSpec spec, Output output) {
    host.architecture();
    refuseWhatCannotBeHeld(spec);
    Cgroup cgroup = new Cgroup(host.cgroups());
    boolean started = false;
    try (Stage stage = new Stage(host.root())) {
      Path realHome = Folders.real(home.root());
      Refusals.checkSources(spec, realHome);
      List<Toolchain> toolchains = new ArrayList<>();
      for (Path folder : spec.toolchain()) {
        toolchains.add(Toolchain.check(folder, realHome, host.root()));
      }
      Launch launch = Launch.prepare(spec, toolchains, realHome, host, bubblewrap(), cgroup, stage);
      cgroup.create(spec.limits().memory().value(), Launch.allowedProcesses(spec));
      LocalSandbox sandbox = new LocalSandbox(spec, cgroup, host.root());
      sandbox.start(launch, output);
      started = true;
      return sandbox;
    } catch (IOException e) {
      throw LocalSandbox.setupFailed(e.toString());
    } finally {
      if (!started) {
        cgroup.remove();
      }
    }
  }

  /** Removes the cgroups and temporary folders of killed servers. Leaves live runs alone. */
  public void sweep() {
    host.cgroups().sweep();
    Leftovers.sweepFolders();
  }

  List<Unheld> unheld(Limits limits) {
    List<Unheld> unheld = new ArrayList<>();
    if (host.cgroups().memory() == null) {
      unheld.add(
          new Unheld(
              "memory",
              limits.memory().set(),
              "without a cgroup, the limit of %s is only sampled, and a run can hide memory from that."
                  .formatted(Amounts.bytes(limits.memory().value()))));
    }
    if (host.cgroups().pids() == null && !host.countsProcessesPerSandbox()) {
      unheld.add(
          new Unheld(
              "processes",
              limits.processes().set(),
              "without a cgroup or Linux 5.14, the limit of %s is only sampled."
                  .formatted(limits.processes().value())));
    }
    return unheld;
  }

  private void refuseWhatCannotBeHeld(SandboxSpec spec) {
    for (Unheld limit : unheld(spec.limits())) {
      if (limit.set()) {
        throw Refusals.limitNotHeld(limit.sentence(), CGROUP_REMEDY);
      }
    }
    Refusals.checkPorts(spec);
  }

  private Host.Bubblewrap bubblewrap() {
    Host.Bubblewrap known = bubblewrap;
    if (known == null) {
      known = host.bubblewrap();
      bubblewrap = known;
    }
    return known;
  }
}
