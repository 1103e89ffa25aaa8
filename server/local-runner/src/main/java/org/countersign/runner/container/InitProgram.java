package org.countersign.runner.container;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.countersign.core.Refusal;
import org.countersign.runner.Folders;
import org.countersign.runner.Leftovers;
import org.jspecify.annotations.Nullable;

/** Init, copied once out of the installation's bot image, so that a team's image needs nothing. */
final class InitProgram {
  private static final String IN_IMAGE = "/countersign/init";

  private final Engine engine;
  private final String imageName;
  private final Path folder;
  private @Nullable Path file;

  InitProgram(Engine engine, String imageName, Path folder) {
    this.engine = engine;
    this.imageName = imageName;
    this.folder = folder;
  }

  synchronized Path file() throws IOException {
    if (file == null || !Files.exists(file)) {
      Image image = Image.find(engine, imageName);
      Path kept = Files.createDirectories(folder).resolve(image.id().replace(':', '-'));
      if (!Files.exists(kept)) {
        copy(image, kept);
      }
      file = kept.toRealPath();
    }
    return file;
  }

  private void copy(Image image, Path target) throws IOException {
    String container = Leftovers.newName();
    Path part = folder.resolve(container).toAbsolutePath();
    try {
      engine.ask(
          "create", "--name", container, "--pull=never", "--network=none", image.id(), IN_IMAGE);
      extract(container, part);
      Files.setPosixFilePermissions(part, PosixFilePermissions.fromString("r-xr-xr-x"));
      Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      engine.remove(container);
      Folders.delete(part);
    }
  }

  private void extract(String container, Path target) {
    try {
      engine.ask("cp", container + ":" + IN_IMAGE, target.toString());
      if (!Files.isRegularFile(target, NOFOLLOW_LINKS)) {
        throw new IOException("it is not a plain file");
      }
    } catch (IOException e) {
      throw Refusal.unavailable(
          "image-unusable",
          "The file %s cannot be copied out of the image %s (%s)."
              .formatted(IN_IMAGE, imageName, e.getMessage()),
          "In runner.conf, name the image that `countersign images bot` builds.",
          e);
    }
  }
}
