package org.countersign.app.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.core.pack.Pack;
import org.countersign.core.team.Role;

/** The pack that this release ships. */
final class ShippedPack {
  private ShippedPack() {}

  static Pack load() {
    List<String> paths =
        new ArrayList<>(
            List.of("constitution.md", "classes.yaml", "flows/change.yaml", "flows/report.yaml"));
    for (Role role : Role.values()) {
      paths.add("roles/" + role.word() + ".md");
    }
    SortedMap<String, String> files = new TreeMap<>();
    for (String path : paths) {
      try (InputStream in = ShippedPack.class.getResourceAsStream("/countersign/pack/" + path)) {
        files.put(path, new String(Objects.requireNonNull(in, path).readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new Pack(files);
  }
}
