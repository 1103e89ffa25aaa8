package org.countersign.runner.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.runner.BotUser;
import org.countersign.runner.Folders;

/**
 * A Podman of a test's own: its storage and settings are in a temporary folder. It makes no network
 * unless a container asks for one. {@code scripts/test} installs the program.
 */
public final class Podman implements AutoCloseable {
  /** Short, because sockets lie below it. */
  public final Path folder;

  private final Map<String, String> environment = new HashMap<>();
  private Process service;

  /** Skips the test unless every test has to run. */
  public static Podman start() throws IOException {
    Needs.everyTest();
    Needs.program("podman");
    return new Podman();
  }

  private Podman() throws IOException {
    folder = Files.createTempDirectory(Path.of("/tmp"), "podman");
    Files.createDirectory(folder.resolve("run"));
    // The limits fit a machine whose root may not raise them. crun refuses hybrid cgroups.
    Files.writeString(
        folder.resolve("containers.conf"),
        """
        [engine]
        runtime = "runc"
        cgroup_manager = "cgroupfs"
        events_logger = "file"
        lock_type = "file"
        tmp_dir = "%1$s/run/libpod"
        [network]
        network_config_dir = "%1$s/networks"
        [containers]
        log_driver = "k8s-file"
        default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
        """
            .formatted(folder));
    Files.writeString(
        folder.resolve("storage.conf"),
        """
        [storage]
        driver = "%2$s"
        graphroot = "%1$s/storage"
        rootless_storage_path = "%1$s/storage"
        runroot = "%1$s/run/storage"
        """
            .formatted(folder, BotUser.ofServer() == 0 ? "overlay" : "vfs"));
    environment.put("PATH", "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin");
    environment.put("HOME", folder.toString());
    environment.put("XDG_RUNTIME_DIR", folder.resolve("run").toString());
    environment.put("CONTAINERS_CONF", folder.resolve("containers.conf").toString());
    environment.put("CONTAINERS_STORAGE_CONF", folder.resolve("storage.conf").toString());
  }

  /** All the variables that make {@code podman} this one. */
  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  /** Adds a line to the table {@code [containers]} of its settings. */
  public void configure(String line) throws IOException {
    Files.writeString(folder.resolve("containers.conf"), line + "\n", StandardOpenOption.APPEND);
  }

  /** Returns its standard output, or throws with its complaint. */
  public String run(String... arguments) throws IOException {
    Path complaints = Files.createTempFile(folder, "complaints", "");
    Process process = command(arguments).redirectError(complaints.toFile()).start();
    process.getOutputStream().close();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(List.of(arguments) + ": " + Files.readString(complaints));
    }
    return printed.strip();
  }

  public void load(Path archive) throws IOException {
    run("load", "--quiet", "--input", archive.toAbsolutePath().toString());
  }

  /** Offers Docker's API until this is closed. Returns the value for DOCKER_HOST. */
  public String serve() throws IOException, InterruptedException {
    Path socket = folder.resolve("api");
    if (service == null) {
      Path log = folder.resolve("api.log");
      service =
          command("system", "service", "--time=0", "unix://" + socket)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      while (!Files.exists(socket)) {
        if (!service.isAlive()) {
          throw new IOException(Files.readString(log));
        }
        Thread.sleep(20);
      }
    }
    return "unix://" + socket;
  }

  private ProcessBuilder command(String... arguments) {
    List<String> command = new ArrayList<>(List.of("podman"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }

  @Override
  public void close() throws IOException {
    if (service != null) {
      service.destroy();
      service.onExit().join();
    }
    run("rm", "--all", "--force", "--volumes", "--time=0");
    run("rmi", "--all", "--force");
    if (BotUser.ofServer() != 0) {
      // The storage belongs to its subordinate ids. Migrating ends the holder of their namespace.
      run("unshare", "rm", "-rf", folder.resolve("storage/vfs").toString());
      run("system", "migrate");
    }
    Folders.delete(folder);
  }
}
