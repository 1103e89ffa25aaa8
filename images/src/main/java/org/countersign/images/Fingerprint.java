package org.countersign.images;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.Sha256;

/** Tells whether inputs have changed, without reading large files. */
final class Fingerprint {
  private final List<String> inputs = new ArrayList<>();

  Fingerprint of(Object value) {
    inputs.add(value.toString());
    return this;
  }

  Fingerprint ofFile(Path file) throws IOException {
    return of(file.toAbsolutePath()).of(Files.size(file)).of(Files.getLastModifiedTime(file));
  }

  /** For small files, whose products several checkouts can then share. */
  Fingerprint ofContents(List<Path> files) throws IOException {
    for (Path file : files) {
      of(file.getFileName()).of(Sha256.hex(Files.readAllBytes(file)));
    }
    return this;
  }

  String hex() {
    return Sha256.hex(Json.write(inputs)).substring(0, 24);
  }
}
