package org.countersign.images;

import com.google.cloud.tools.jib.api.CacheDirectoryCreationException;
import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.RegistryException;
import com.google.cloud.tools.jib.api.RegistryImage;
import com.google.cloud.tools.jib.api.TarImage;
import com.google.cloud.tools.jib.api.buildplan.ImageFormat;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** Has Jib put a recipe on a base, into an archive or a registry. */
record Assembler(Cache cache, boolean insecureRegistry, Consumer<String> progress) {
  /** Returns the digest. */
  String push(Base base, Recipe recipe, ImageReference name) throws IOException {
    progress.accept("Pushing " + name);
    return assemble(from(base), recipe, name, Containerizer.to(inRegistry(name)));
  }

  /** Returns the digest. An archive that was written from the same inputs is left alone. */
  String write(Base base, Recipe recipe, ImageReference name, Path archive) throws IOException {
    Path note = archive.resolveSibling("." + archive.getFileName() + ".inputs");
    // A tag in a registry may have moved.
    if (base instanceof Base.Archive && Files.exists(archive) && Files.exists(note)) {
      List<String> noted = Files.readAllLines(note);
      if (noted.size() == 2 && noted.getFirst().equals(fingerprint(base, recipe, name, archive))) {
        return noted.getLast();
      }
    }
    progress.accept("Building " + name);
    Path oci = cache.scratch().resolve("image.tar");
    String digest =
        assemble(from(base), recipe, name, Containerizer.to(TarImage.at(oci).named(name)));
    Archives.inBothLayouts(oci, name.toStringWithQualifier(), digest, archive);
    Files.delete(oci);
    Files.write(note, List.of(fingerprint(base, recipe, name, archive), digest));
    return digest;
  }

  /** Leaves the recipe's layers in the cache, compressed, before there is a base to put them on. */
  void compress(Recipe recipe, ImageReference name) throws IOException {
    Path unused = cache.scratch().resolve("image.tar");
    assemble(Jib.fromScratch(), recipe, name, Containerizer.to(TarImage.at(unused).named(name)));
    Files.delete(unused);
  }

  private static String fingerprint(Base base, Recipe recipe, ImageReference name, Path archive)
      throws IOException {
    Fingerprint inputs = new Fingerprint().of(base).of(name).ofFile(archive);
    if (base instanceof Base.Archive(Path file)) {
      inputs.ofFile(file);
    }
    recipe.addTo(inputs);
    return inputs.hex();
  }

  private static JibContainerBuilder from(Base base) {
    return switch (base) {
      case Base.Archive(Path file) -> Jib.from(TarImage.at(file));
      case Base.InRegistry(ImageReference name) -> Jib.from(inRegistry(name));
    };
  }

  private String assemble(
      JibContainerBuilder image, Recipe recipe, ImageReference name, Containerizer target)
      throws IOException {
    recipe.addTo(image.setFormat(ImageFormat.OCI).setPlatforms(Set.of(Archives.PLATFORM)));
    target
        .setToolName("countersign")
        .setAllowInsecureRegistries(insecureRegistry)
        .setBaseImageLayersCache(cache.layers())
        .setApplicationLayersCache(cache.layers());
    try {
      return image.containerize(target).getDigest().toString();
    } catch (ExecutionException e) {
      throw failed(name, Objects.requireNonNullElse(e.getCause(), e));
    } catch (RegistryException | CacheDirectoryCreationException e) {
      throw failed(name, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failed(name, e);
    }
  }

  private static RegistryImage inRegistry(ImageReference name) {
    CredentialRetrieverFactory stored = CredentialRetrieverFactory.forImage(name, _ -> {});
    RegistryImage image = RegistryImage.named(name);
    // Where `podman login` and `docker login` write.
    addLogin(image, stored, "REGISTRY_AUTH_FILE", "");
    addLogin(image, stored, "XDG_RUNTIME_DIR", "containers/auth.json");
    addLogin(image, stored, "DOCKER_CONFIG", "config.json");
    return image.addCredentialRetriever(stored.dockerConfig());
  }

  private static void addLogin(
      RegistryImage image, CredentialRetrieverFactory stored, String variable, String below) {
    String place = System.getenv().getOrDefault(variable, "");
    if (!place.isEmpty()) {
      image.addCredentialRetriever(stored.dockerConfig(Path.of(place, below)));
    }
  }

  private static Refusal failed(ImageReference name, Throwable cause) {
    return Refusal.unavailable(
        "image-not-built",
        "%s could not be made (%s).".formatted(name, Printable.line(cause.toString())),
        "Check --base and --registry. docs/images.md says how to sign in to a registry.",
        cause);
  }
}
