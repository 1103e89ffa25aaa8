package org.countersign.images;

import com.google.cloud.tools.jib.api.buildplan.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** Image archives, in the layouts that Jib reads and that engines load. */
final class Archives {
  /** The machine's, since the Java runtime and the init are taken from it. */
  static final Platform PLATFORM =
      new Platform(
          System.getProperty("os.arch").equals("aarch64") ? "arm64" : System.getProperty("os.arch"),
          "linux");

  private static final String DOCKER_MANIFEST = "manifest.json";

  private Archives() {}

  /** Makes a base image of layers that are compressed already, which Jib then takes as they are. */
  static void ofLayers(Path archive, List<Path> layers) throws IOException {
    List<String> ids = new ArrayList<>();
    for (Path layer : layers) {
      try (InputStream in = new GZIPInputStream(Files.newInputStream(layer), 1 << 16)) {
        ids.add("sha256:" + Tar.sha256(in));
      }
    }
    Map<String, Object> configuration =
        Map.of(
            "architecture",
            PLATFORM.getArchitecture(),
            "os",
            PLATFORM.getOs(),
            "config",
            Map.of("Env", List.of("PATH=" + Recipes.SYSTEM_PATH), "Cmd", List.of("bash")),
            "rootfs",
            Map.of("type", "layers", "diff_ids", ids));
    List<String> names = layers.stream().map(layer -> layer.getFileName().toString()).toList();
    Tar.write(
        archive,
        tar -> {
          tar.add(DOCKER_MANIFEST, dockerManifest("config.json", List.of(), names));
          tar.add("config.json", Json.write(configuration));
          for (Path layer : layers) {
            tar.add(layer.getFileName().toString(), layer);
          }
        });
  }

  /** OCI's layout keeps the digest, but Jib and older Docker engines read only Docker's. */
  static void inBothLayouts(Path oci, String name, String digest, Path archive) throws IOException {
    try (TarFile source = new TarFile(oci)) {
      Tar.write(
          archive,
          tar -> {
            for (TarArchiveEntry entry : source.getEntries()) {
              tar.add(entry.getName(), entry.getSize(), source.getInputStream(entry));
              if (entry.getName().equals(blob(digest))) {
                JsonNode manifest = Json.MAPPER.readTree(source.getInputStream(entry));
                tar.add(
                    DOCKER_MANIFEST,
                    dockerManifest(
                        blob(manifest.at("/config/digest").asString()),
                        List.of(name),
                        manifest
                            .get("layers")
                            .valueStream()
                            .map(layer -> blob(layer.get("digest").asString()))
                            .toList()));
              }
            }
          });
    }
  }

  private static String dockerManifest(
      String configuration, List<String> names, List<String> layers) {
    return Json.write(
        List.of(
            new TreeMap<>(Map.of("Config", configuration, "RepoTags", names, "Layers", layers))));
  }

  private static String blob(String digest) {
    return "blobs/" + digest.replace(':', '/');
  }
}
