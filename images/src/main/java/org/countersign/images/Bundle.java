package org.countersign.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** One archive from which a cluster without a way to the internet is installed. */
record Bundle(String version, Path chart, List<Builder.Built> images) {
  void write(Path file) throws IOException {
    String folder = "countersign-" + version + "/";
    String readme = readme();
    Tar.write(
        file,
        tar -> {
          tar.add(folder + "README.md", readme);
          tar.add(folder + chart.getFileName(), chart);
          for (Builder.Built image : images) {
            tar.add(folder + path(image), Objects.requireNonNull(image.archive()));
          }
          StringBuilder sums = new StringBuilder();
          tar.sums()
              .forEach(
                  (name, sum) -> sums.append(sum + "  " + name.substring(folder.length()) + "\n"));
          tar.add(folder + "SHA256SUMS", sums.toString());
        });
  }

  private String readme() throws IOException {
    try (InputStream template =
        Objects.requireNonNull(Bundle.class.getResourceAsStream("bundle.md"))) {
      return new String(template.readAllBytes(), UTF_8)
          .replace("{version}", version)
          .replace("{chart}", chart.getFileName().toString())
          .replace(
              "{images}",
              images.stream()
                  .map(image ->
                      "| `%s` | `%s` | `%s` |".formatted(path(image), image.name(), image.digest()))
                  .collect(Collectors.joining("\n")));
    }
  }

  private static String path(Builder.Built image) {
    return "images/" + image.image().word() + ".tar";
  }
}
