package org.countersign.images;

import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FilePermissions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Files that belong to root, and that every user may read whatever the builder's umask. */
final class Layer {
  private static final FilePermissions PROGRAM = FilePermissions.fromOctalString("755");

  private final FileEntriesLayer.Builder entries;

  Layer(String name) {
    entries = FileEntriesLayer.builder().setName(name);
  }

  Layer file(Path source, String path) {
    entries.addEntry(source, AbsoluteUnixPath.get(path));
    return this;
  }

  Layer files(List<Path> sources, String folder) {
    sources.forEach(source -> file(source, folder + "/" + source.getFileName()));
    return this;
  }

  Layer program(Path source, String path) {
    entries.addEntry(source, AbsoluteUnixPath.get(path), PROGRAM);
    return this;
  }

  /** What is below the folder. */
  Layer tree(Path source, String folder) throws IOException {
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
        String path = folder + "/" + source.relativize(file);
        if (Files.isExecutable(file)) {
          program(file, path);
        } else {
          file(file, path);
        }
      }
    }
    return this;
  }

  FileEntriesLayer build() {
    return entries.build();
  }
}
