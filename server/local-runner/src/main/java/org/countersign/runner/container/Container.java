package org.countersign.runner.container;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.runner.BotUser;
import org.countersign.runner.Endings;
import org.countersign.runner.Folders;
import org.countersign.runner.Leftovers;
import org.countersign.runner.OwnSettings;
import org.countersign.runner.init.Init;
import org.countersign.runner.init.InitLaunch;
import org.jspecify.annotations.Nullable;

/**
 * One run's container, from its start to the last of its clean-up. It lives as long as the socket
 * to its init is open, so it also ends when the server is killed.
 */
final class Container {
  private static final System.Logger LOG = System.getLogger(Container.class.getName());
  private static final int SECONDS_TO_CONNECT = 60;

  private final Engine engine;
  private final SandboxSpec spec;
  private final Image image;
  private final boolean root = BotUser.ofServer() == 0;
  private final long user;
  private final long group;
  private final List<Path> writable;
  private final Path stage;
  private final String name;
  private @Nullable Init init;

  Container(Engine engine, SandboxSpec spec, Image image) throws IOException {
    this.engine = engine;
    this.spec = spec;
    this.image = image;
    user = root ? BotUser.idUnderRoot(spec.run()) : BotUser.ofServer();
    group = root ? user : BotUser.groupOfServer();
    writable = BotUser.sources(spec, true);
    stage = Leftovers.newShortFolder();
    name = String.valueOf(stage.getFileName());
  }

  /** Returns once the command has been let go. If it throws, nothing is left behind. */
  Sandbox start(Path initProgram, EngineFacts facts, BigDecimal cpus, Output output)
      throws IOException {
    try {
      String input = spec.standardInput() == null ? null : Blueprint.STANDARD_INPUT;
      InitLaunch launch = InitLaunch.of(spec, Blueprint.GATEWAY_SOCKET, input);
      if (root) {
        BotUser.handOverNow(spec, user);
      }
      Path control = stage.resolve("control");
      // The listener closes before the command starts, so the bot finds a dead socket.
      try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
        listener.bind(UnixDomainSocketAddress.of(control));
        List<Mount> binds = binds(initProgram, permit(control, "rw-rw-rw-"));
        engine.ask(
            stage,
            new Blueprint(name, image, user, group, binds, launch.temporary(), spec.limits(), cpus)
                .arguments(engine.isPodman(), facts));
        init = Init.greet(accept(listener));
      }
      return new Running(init.run(launch.bytes(), spec.limits(), writable, output));
    } catch (IOException | RuntimeException e) {
      cleanUp().ifPresent(e::addSuppressed);
      throw e;
    }
  }

  private List<Mount> binds(Path initProgram, Path control) throws IOException {
    List<Mount> binds = new ArrayList<>();
    for (Mount mount : spec.mounts()) {
      binds.add(new Mount(mount.source().toRealPath(), mount.target(), mount.writable()));
    }
    binds.add(new Mount(initProgram, Blueprint.INIT, false));
    binds.add(new Mount(control, Blueprint.CONTROL_SOCKET, false));
    binds.add(new Mount(spec.gatewaySocket().toRealPath(), Blueprint.GATEWAY_SOCKET, false));
    Path input = spec.standardInput();
    if (input != null) {
      Path copy = permit(Files.copy(input, stage.resolve("input")), "r--r--r--");
      binds.add(new Mount(copy, Blueprint.STANDARD_INPUT, false));
    }
    for (Map.Entry<String, String> setting : settings().entrySet()) {
      Path file = Files.writeString(stage.resolve(setting.getKey()), setting.getValue());
      binds.add(new Mount(permit(file, "r--r--r--"), "/etc/" + setting.getKey(), false));
    }
    return binds;
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(OwnSettings.of(user, group));
    // Docker would copy the host's.
    settings.put("resolv.conf", "");
    boolean foreignWorkspace =
        root
            && spec.mounts().stream()
                .anyMatch(m -> m.target().equals(SandboxPaths.WORKSPACE) && !m.writable());
    if (!foreignWorkspace) {
      settings.remove(OwnSettings.GIT);
    }
    return settings;
  }

  private static Path permit(Path file, String permissions) throws IOException {
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
  }

  private SocketChannel accept(ServerSocketChannel listener) throws IOException {
    try (Selector selector = Selector.open()) {
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      for (int second = 0; second < SECONDS_TO_CONNECT; second++) {
        selector.select(1000);
        SocketChannel channel = listener.accept();
        if (channel != null) {
          return channel;
        }
        if (state("Running").equals("false")) {
          throw new IOException("init ended with status " + state("ExitCode"));
        }
      }
    }
    throw new IOException("init did not answer in time");
  }

  private String state(String field) throws IOException {
    return engine.ask("container", "inspect", "--format", "{{.State." + field + "}}", name);
  }

  /** Init cannot report that the kernel killed it. */
  private boolean ranOutOfMemory() {
    try {
      engine.ask("wait", name);
      // Before Podman 5, the only trace is a file where the container was started from.
      return Files.exists(stage.resolve("oom")) || state("OOMKilled").equals("true");
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns why the run's files could not be taken back, if so. */
  private Optional<IOException> cleanUp() {
    if (init != null) {
      init.close();
    }
    engine.remove(name);
    try {
      Folders.delete(stage);
    } catch (UncheckedIOException e) {
      LOG.log(System.Logger.Level.WARNING, "{0}: {1}", e.getMessage(), e.getCause());
    }
    try {
      BotUser.takeBack(writable, root);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e);
    }
  }

  /** Ends when the container is gone too. */
  private final class Running implements Sandbox {
    private final Sandbox command;
    private final CompletableFuture<Ending> ended;

    Running(Sandbox command) {
      this.command = command;
      ended =
          CompletableFuture.supplyAsync(
              () -> seeOut(command), work -> Thread.ofPlatform().daemon().name(name).start(work));
    }

    @Override
    public Ending await() {
      return Endings.await(ended, this::stop);
    }

    @Override
    public void stop() {
      command.stop();
    }

    @Override
    public void allowLonger(Duration more) {
      command.allowLonger(more);
    }

    @Override
    public Optional<String> imageDigest() {
      return Optional.of(image.id());
    }
  }

  private Ending seeOut(Sandbox command) {
    Ending ending;
    try {
      ending = command.await();
      ending =
          ending.equals(Init.VANISHED) && ranOutOfMemory()
              ? Endings.outOfMemory(spec.limits())
              : ending;
    } catch (RuntimeException e) {
      cleanUp().ifPresent(e::addSuppressed);
      throw e;
    }
    return cleanUp().map(Endings::filesNotTakenBack).orElse(ending);
  }
}
