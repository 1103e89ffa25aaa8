package org.countersign.images;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Refusal;

/** Where a packaged checkout has what goes into the images. */
record Checkout(Path root, String version) {
  /**
   * @throws Refusal if it is not there
   */
  Path file(String path) {
    return existing(root.resolve(path));
  }

  Path jar(String module) {
    String name = Path.of(module).getFileName().toString();
    return file("%s/target/countersign-%s-%s.jar".formatted(module, name, version));
  }

  /** The jars that a module needs at run time, without its own. */
  List<Path> classPath(String module) throws IOException {
    return Arrays.stream(Files.readString(file(module + "/target/class-path")).strip().split(":"))
        .map(jar -> existing(Path.of(jar)))
        .toList();
  }

  List<Path> files(String folder) throws IOException {
    try (Stream<Path> files = Files.list(file(folder))) {
      return files.sorted().toList();
    }
  }

  private static Path existing(Path path) {
    if (!Files.exists(path)) {
      throw Refusal.unavailable(
          "not-built", "%s is missing.".formatted(path), "Run it again without --no-package.");
    }
    return path;
  }
}
