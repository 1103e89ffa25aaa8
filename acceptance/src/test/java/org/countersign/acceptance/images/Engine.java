package org.countersign.acceptance.images;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.Capability;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.runner.contract.Podman;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.OneShotStartupCheckStrategy;
import org.testcontainers.utility.ResourceReaper;
import org.testcontainers.utility.TestcontainersConfiguration;

/** Testcontainers on the engine that DOCKER_HOST names, or else on a Podman of the test's own. */
final class Engine implements AutoCloseable {
  private final Podman podman;

  Engine() throws IOException, InterruptedException {
    // Each keeps Testcontainers from pulling an image of its own.
    assertThat(System.getenv())
        .as("the variables of acceptance/pom.xml")
        .containsKeys(
            "TESTCONTAINERS_RYUK_DISABLED",
            "TESTCONTAINERS_CHECKS_DISABLE",
            "TESTCONTAINERS_HOST_OVERRIDE");
    String named = System.getenv("DOCKER_HOST");
    podman = named == null ? Podman.start() : null;
    TestcontainersConfiguration.getInstance()
        .getUserProperties()
        .setProperty("tc.host", named == null ? podman.serve() : named);
  }

  /** Builds the image unless it is up to date, and loads it. Its container has a read-only root. */
  GenericContainer<?> container(String image, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("./countersign", "images", image, "--no-package"));
    command.addAll(List.of(options));
    String built = Ran.program(Installation.CHECKOUT, Map.of(), command).exits(0).out().strip();
    try (InputStream archive =
        Files.newInputStream(Path.of(built.substring(built.indexOf(' ') + 1)))) {
      DockerClientFactory.instance().client().loadImageCmd(archive).exec();
    }
    return new GenericContainer<>(built.substring(0, built.indexOf('@')))
        .withImagePullPolicy(_ -> false)
        .withNetworkMode("none")
        .withTmpFs(Map.of("/tmp", "mode=1777"))
        .withCreateContainerCmdModifier(create ->
            create
                .getHostConfig()
                .withReadonlyRootfs(true)
                .withCapDrop(Capability.ALL)
                .withSecurityOpts(List.of("no-new-privileges")));
  }

  /** What the container printed. It must exit 0. */
  static String ranToItsEnd(GenericContainer<?> container) {
    try (container) {
      container
          .withStartupCheckStrategy(
              new OneShotStartupCheckStrategy().withTimeout(Duration.ofMinutes(2)))
          .start();
      return container.getLogs();
    }
  }

  @Override
  public void close() throws IOException, ReflectiveOperationException {
    if (podman != null) {
      // Testcontainers would ask this Podman for leftovers when the JVM ends, and fail aloud.
      Field leftovers = ResourceReaper.class.getDeclaredField("DEATH_NOTE");
      leftovers.setAccessible(true);
      ((List<?>) leftovers.get(null)).clear();
      podman.close();
    }
  }
}
