package org.countersign.pack;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Reads the pack that this release ships, from its jar or from a build's folder. */
public final class PackFiles {
  private static final String FOLDER = "countersign/pack/";

  private PackFiles() {}

  /** Each file's text, by its path inside the pack. */
  public static SortedMap<String, String> read() {
    SortedMap<String, String> files = new TreeMap<>();
    try {
      for (String path : paths()) {
        try (InputStream in = resource(path).openStream()) {
          files.put(path, new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
    return Collections.unmodifiableSortedMap(files);
  }

  // Found by a file, since a jar need not list its folders.
  private static List<String> paths() throws IOException, URISyntaxException {
    URL known = resource("constitution.md");
    if (known.openConnection() instanceof JarURLConnection connection) {
      connection.setUseCaches(false);
      try (JarFile jar = connection.getJarFile()) {
        return jar.stream()
            .map(JarEntry::getName)
            .filter(name -> name.startsWith(FOLDER) && !name.endsWith("/"))
            .map(name -> name.substring(FOLDER.length()))
            .toList();
      }
    }
    Path folder = Path.of(known.toURI()).resolveSibling("");
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .toList();
    }
  }

  private static URL resource(String path) {
    return Objects.requireNonNull(PackFiles.class.getResource("/" + FOLDER + path), path);
  }
}
