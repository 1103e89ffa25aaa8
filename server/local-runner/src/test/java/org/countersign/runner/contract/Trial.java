package org.countersign.runner.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.core.Home;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.NamedService;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.runner.Folders;

/** A private home with an awkward path, one run's folders in it, and a spec that a test adjusts. */
public final class Trial implements AutoCloseable, Output {
  /** Closed to other users, as /root is. */
  public final Path top = Files.createTempDirectory("trial");

  public final Home home = new Home(top.resolve("it's a \"home\" $(é) " + "long".repeat(40)));
  public final Path workspace = folder("workspace");
  public final Path botHome = folder("home");
  public final Path input = folder("input");
  public final Path result = folder("result");

  public final Map<String, String> environment = new HashMap<>();
  public final List<Mount> mounts =
      new ArrayList<>(
          List.of(
              new Mount(workspace, SandboxPaths.WORKSPACE, true),
              new Mount(botHome, SandboxPaths.HOME, true),
              new Mount(input, SandboxPaths.INPUT, false),
              new Mount(result, SandboxPaths.RESULT_FOLDER, true)));
  public final List<Path> toolchain = new ArrayList<>();
  public final List<Integer> loopbackServices = new ArrayList<>();
  public final Map<Integer, NamedService> relays = new HashMap<>();
  public Path standardInput;
  public Limits limits = Limits.defaults();
  public Placement placement = Placement.NONE;

  public final Path gatewaySocket = top.resolve("gateway");
  public final StandInGateway gateway = new StandInGateway(gatewaySocket);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  public record Outcome(Ending ending, String out, String err) {}

  public Trial() throws IOException {}

  public SandboxSpec spec(String... command) {
    return new SandboxSpec(
        UUID.randomUUID(),
        List.of(command),
        environment,
        mounts,
        toolchain,
        standardInput,
        gatewaySocket,
        loopbackServices,
        limits,
        relays,
        placement);
  }

  public Sandbox start(Runner runner, String... command) {
    out.reset();
    err.reset();
    return runner.start(spec(command), this);
  }

  public Outcome run(Runner runner, String... command) {
    Ending ending = start(runner, command).await();
    return new Outcome(ending, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Override
  public void write(Stream stream, byte[] bytes) {
    (stream == Stream.OUT ? out : err).writeBytes(bytes);
  }

  public void awaitOutput(String text) throws InterruptedException {
    while (!out.toString(UTF_8).contains(text)) {
      Thread.sleep(5);
    }
  }

  /** The control of a probe: the same script with no sandbox. Returns its standard output. */
  public String outside(String script) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", script).directory(top.toFile());
    builder.environment().put("PATH", "/usr/local/bin:/usr/bin:/bin");
    Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    process.getOutputStream().close();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    process.waitFor();
    return printed;
  }

  /** A toolchain that anyone could read, if the folders above it were open. */
  public Path tool(String name, String script) throws IOException {
    Path folder = top.resolve("tool chain " + name);
    Path program = Files.createDirectories(folder.resolve("bin")).resolve(name);
    Files.writeString(program, "#!/bin/sh\n" + script + "\n");
    for (Path path : List.of(folder, program.getParent(), program)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    return folder;
  }

  private Path folder(String name) throws IOException {
    return Files.createDirectories(
        home.runs().resolve(name),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  @Override
  public void close() throws IOException {
    gateway.close();
    Folders.delete(top);
  }
}
