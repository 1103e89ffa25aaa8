package org.countersign.images;

import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FileEntry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What an image adds to its base.
 *
 * @param entryPoint empty to keep the base's
 */
record Recipe(
    List<FileEntriesLayer> layers,
    Map<String, String> environment,
    List<String> entryPoint,
    List<String> arguments) {
  static final String USER = "65532:65532";

  void addTo(JibContainerBuilder image) {
    image.setUser(USER).setFileEntriesLayers(layers).setEnvironment(new TreeMap<>(environment));
    if (!entryPoint.isEmpty()) {
      image.setEntrypoint(entryPoint).setProgramArguments(arguments);
    }
  }

  void addTo(Fingerprint inputs) throws IOException {
    inputs.of(USER).of(new TreeMap<>(environment)).of(entryPoint).of(arguments);
    for (FileEntriesLayer layer : layers) {
      inputs.of(layer.getName());
      for (FileEntry entry : layer.getEntries()) {
        inputs
            .ofFile(entry.getSourceFile())
            .of(entry.getExtractionPath())
            .of(entry.getPermissions().toOctalString())
            .of(entry.getOwnership());
      }
    }
  }
}
