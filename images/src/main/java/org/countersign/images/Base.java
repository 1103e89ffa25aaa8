package org.countersign.images;

import com.google.cloud.tools.jib.api.ImageReference;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** What an image is built on. */
sealed interface Base {
  record Archive(Path file) implements Base {}

  record InRegistry(ImageReference name) implements Base {}

  /** A mistyped file must not be asked for in a registry, so the text's form decides. */
  static Base of(String text) {
    if (!text.endsWith(".tar") && !text.startsWith("/") && !text.startsWith(".")) {
      return new InRegistry(Names.parsed(text));
    }
    if (!Files.isRegularFile(Path.of(text))) {
      throw Refusal.badInput(
          "no-base",
          "There is no file %s.".formatted(Printable.quoted(text)),
          "Give --base an archive that `podman save` or `docker save` wrote, or an image's name.");
    }
    return new Archive(Path.of(text));
  }
}
