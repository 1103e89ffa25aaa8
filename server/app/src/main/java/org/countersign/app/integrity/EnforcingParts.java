package org.countersign.app.integrity;

import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.core.integrity.FoundParts;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.runner.SeccompFilter;
import org.countersign.runner.container.ContainerRunner;
import org.jspecify.annotations.Nullable;

/** Takes the digests of what this server runs from. A part that cannot be read is named as such. */
@Service
public final class EnforcingParts {
  private static final Pattern VERSION = Pattern.compile("(-[0-9].*)?\\.jar$");

  private final Runner runner;
  private final RunnerSettings settings;
  private final @Nullable Path application;
  private final @Nullable Path payara;

  @Inject
  EnforcingParts(Runner runner, RunnerSettings settings) {
    this(runner, settings, application(), payara());
  }

  /** Outside an application server there is neither folder. */
  EnforcingParts(
      Runner runner, RunnerSettings settings, @Nullable Path application, @Nullable Path payara) {
    this.runner = runner;
    this.settings = settings;
    this.application = application;
    this.payara = payara;
  }

  FoundParts find(Instant now) {
    Digests found = new Digests();
    if (application != null) {
      Path lib = application.resolve("WEB-INF/lib");
      found.ofEach("jar", lib, EnforcingParts::withoutVersion);
      found.add("console", () -> Digests.ofTree(application, file -> !file.startsWith(lib)));
    }
    if (payara != null) {
      found.add("payara", () -> Digests.ofTree(payara, _ -> true));
    }
    // These lie in the jars too. By themselves, they tell what an upgrade or an intruder changed.
    beside(
        found,
        "pack",
        "/countersign/pack/constitution.md",
        folder -> found.ofEach("pack", folder, name -> name));
    beside(
        found,
        "migration",
        "/db/gateway-role.sql",
        folder -> found.ofEach("migration", folder, name -> name.replace("migration/", "")));
    rules(found, "scanner-rules", "/org/countersign/core/scan/Scanner.class");
    rules(found, "guard-rules", "/org/countersign/core/guard/GuardRules.class");
    SeccompFilter.forEachArchitecture()
        .forEach((name, filter) -> found.add("seccomp/" + name, () -> Digests.of(filter)));
    images(found);
    return found.at(now);
  }

  private void images(Digests found) {
    ClusterSettings cluster = settings.cluster();
    if (cluster != null) {
      found.add("image/bot", () -> digestOrName(settings.image()));
      found.add("image/sidecar", () -> digestOrName(cluster.sidecarImage()));
    } else if (runner instanceof ContainerRunner containers) {
      found.add("image/bot", containers::imageId);
    }
  }

  /** The nodes pull an image, so its name is all that the server knows of it. */
  private static String digestOrName(String image) {
    return image.substring(image.indexOf('@') + 1);
  }

  /** So that an upgraded library is a modified part, and not one pin lost and one added. */
  private static String withoutVersion(String file) {
    return VERSION.matcher(file).replaceFirst("");
  }

  private static void rules(Digests found, String part, String resource) {
    beside(
        found, part, resource, folder -> found.add(part, () -> Digests.ofTree(folder, _ -> true)));
  }

  /** Reads the folder in which a resource lies, in a jar or in a build. */
  private static void beside(Digests found, String part, String resource, Consumer<Path> reader) {
    URL url = EnforcingParts.class.getResource(resource);
    if (url == null) {
      return;
    }
    try {
      Optional<Path> jar = jarOf(url);
      if (jar.isEmpty()) {
        reader.accept(Path.of(url.toURI()).resolveSibling(""));
        return;
      }
      try (FileSystem inside = FileSystems.newFileSystem(jar.get())) {
        reader.accept(inside.getPath(resource).resolveSibling(""));
      }
    } catch (IOException | URISyntaxException e) {
      found.unreadable(part);
    }
  }

  private static Optional<Path> jarOf(URL resource) {
    String address = resource.toString();
    return address.startsWith("jar:")
        ? Optional.of(
            Path.of(URI.create(address.substring("jar:".length(), address.indexOf("!/")))))
        : Optional.empty();
  }

  private static @Nullable Path application() {
    return jarOf(Objects.requireNonNull(EnforcingParts.class.getResource("EnforcingParts.class")))
        .map(Path::getParent)
        .filter(lib -> lib.endsWith("WEB-INF/lib"))
        .map(lib -> lib.resolve("../..").normalize())
        .orElse(null);
  }

  private static @Nullable Path payara() {
    String root = System.getProperty("com.sun.aas.instanceRoot");
    return root == null ? null : Path.of(root, "runtime");
  }
}
