package org.countersign.images;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.countersign.core.Refusal;

/** The Helm chart in a folder. */
record Chart(Path folder) {
  private static final Pattern VERSION = Pattern.compile("(?m)^version: *[\"']?([0-9A-Za-z.+-]+)");

  /** Writes what {@code helm package} would, so that making a bundle needs no Helm. */
  Path packageInto(Path destination) throws IOException {
    Matcher version = VERSION.matcher(Files.readString(folder.resolve("Chart.yaml")));
    if (!version.find()) {
      throw Refusal.badInput(
          "bad-chart",
          "%s names no version.".formatted(folder.resolve("Chart.yaml")),
          "Restore the file.");
    }
    Path plain = destination.resolve("chart.tar");
    try (Stream<Path> paths = Files.walk(folder)) {
      List<Path> files =
          paths
              .filter(Files::isRegularFile)
              .map(folder::relativize)
              .filter(Chart::isShipped)
              .sorted()
              .toList();
      Tar.write(
          plain,
          tar -> {
            for (Path file : files) {
              tar.add(folder.getFileName() + "/" + file, folder.resolve(file));
            }
          });
    }
    Path packaged =
        destination.resolve("%s-%s.tgz".formatted(folder.getFileName(), version.group(1)));
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packaged))) {
      Files.copy(plain, out);
    }
    Files.delete(plain);
    return packaged;
  }

  private static boolean isShipped(Path file) {
    return !file.startsWith("ci") && !("/" + file).contains("/.");
  }
}
