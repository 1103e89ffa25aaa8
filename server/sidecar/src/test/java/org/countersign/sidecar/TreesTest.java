package org.countersign.sidecar;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.countersign.runner.Folders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreesTest {
  private static final List<String> NAMES = List.of("a", "b", "%41", "é ✓", "x y", "#?", "..a");

  private static byte[] written(Path folder, Stamps unchanged) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new TreeWriter(new DataOutputStream(bytes), unchanged).write(folder);
    return bytes.toByteArray();
  }

  private static DataInputStream stream(byte[] bytes) {
    return new DataInputStream(new ByteArrayInputStream(bytes));
  }

  private static Map<String, String> contents(Path folder) throws IOException {
    Map<String, String> found = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        found.put(
            folder.relativize(path).toString(),
            Files.isSymbolicLink(path)
                ? "link " + Files.readSymbolicLink(path)
                : Files.isDirectory(path)
                    ? "folder"
                    : Files.isExecutable(path) + Files.readString(path));
      }
    }
    return found;
  }

  private static void scramble(Path root, Random random) throws IOException {
    for (int step = 0; step < 25; step++) {
      List<Path> folders;
      try (Stream<Path> paths = Files.walk(root)) {
        folders = paths.filter(path -> Files.isDirectory(path, NOFOLLOW_LINKS)).sorted().toList();
      }
      Path path =
          folders
              .get(random.nextInt(folders.size()))
              .resolve(NAMES.get(random.nextInt(NAMES.size())));
      int act = random.nextInt(6);
      if (act == 0 && Files.exists(path, NOFOLLOW_LINKS)) {
        Files.move(path, path.resolveSibling("moved " + random.nextLong()));
      } else if (act == 1 && Files.isRegularFile(path, NOFOLLOW_LINKS)) {
        Files.setAttribute(path, "unix:mode", 0755);
      } else {
        Folders.delete(path);
        switch (act) {
          case 2 -> Files.createSymbolicLink(path, Path.of("..", "a"));
          case 3 -> Files.createDirectory(path);
          case 4 -> {}
          default -> Files.writeString(path, "text " + random.nextInt());
        }
      }
    }
  }

  @Property(seed = "6", tries = 40)
  void whatARunDoesToItsCopyIsDoneToTheOriginal(@ForAll long seed) throws IOException {
    Path top = Files.createTempDirectory("trees");
    try {
      Random random = new Random(seed);
      Path server = Files.createDirectory(top.resolve("server"));
      Path pod = Files.createDirectory(top.resolve("pod"));
      scramble(server, random);
      Stamps arrived = new Stamps();
      new TreeReader(stream(written(server, new Stamps())), arrived).read(pod);
      assertThat(contents(pod)).isEqualTo(contents(server));

      scramble(pod, random);
      byte[] back = written(pod, arrived);
      // Twice, as when a link breaks at the very end.
      new TreeReader(stream(back), 1 << 20).read(server);
      new TreeReader(stream(back), 1 << 20).read(server);

      assertThat(contents(server)).isEqualTo(contents(pod));
    } finally {
      Folders.delete(top);
    }
  }

  @Test
  void whatIsUnchangedIsNotSentBack(@TempDir Path server, @TempDir Path pod) throws IOException {
    Files.write(server.resolve("large"), new byte[1 << 20]);
    Stamps arrived = new Stamps();
    new TreeReader(stream(written(server, new Stamps())), arrived).read(pod);

    assertThat(written(pod, arrived).length).isLessThan(100);
  }

  @Test
  void aNameThatIsNoUtf8KeepsItsBytes(@TempDir Path from, @TempDir Path to) throws IOException {
    Files.writeString(Path.of(URI.create(from.toUri() + "caf%E9")), "text");

    new TreeReader(stream(written(from, new Stamps())), 1 << 20).read(to);

    assertThat(Path.of(URI.create(to.toUri() + "caf%E9"))).hasContent("text");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "..",
        ".",
        "",
        "%2E%2E",
        "..%2Foutside",
        "../outside",
        "link/inner",
        "link%2Finner",
        "a%00b",
        "link"
      })
  void nothingIsWrittenOutsideTheFolder(String name, @TempDir Path top) throws IOException {
    Path folder = Files.createDirectory(top.resolve("folder"));
    Path outside = Files.createDirectory(top.resolve("outside"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeByte(TreeWriter.LINK);
    out.writeUTF("link");
    out.writeUTF(outside.toString());
    out.writeByte(TreeWriter.FOLDER);
    out.writeUTF(name);
    out.writeByte(TreeWriter.LINK);
    out.writeUTF("planted");
    out.writeUTF("anywhere");
    out.write(new byte[] {TreeWriter.END, TreeWriter.END});

    assertThatThrownBy(() -> new TreeReader(stream(bytes.toByteArray()), 1 << 20).read(folder))
        .isInstanceOf(FileSystemException.class);
    assertThat(outside).isEmptyDirectory();
    assertThat(top.toFile().list()).hasSize(2);
  }

  @Test
  void aResultThatIsTooLargeOrTooDeepIsRefused(@TempDir Path from, @TempDir Path to)
      throws IOException {
    Files.write(from.resolve("file"), new byte[100_000]);
    assertThatThrownBy(() -> new TreeReader(stream(written(from, new Stamps())), 50_000).read(to))
        .hasMessageContaining("larger");

    Files.createDirectories(from.resolve("d/".repeat(TreeWriter.DEEPEST + 1)));
    assertThatThrownBy(() -> written(from, new Stamps())).hasMessageContaining("nested");
  }
}
