package org.countersign.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
  private static final byte[] TEXT = "[team]\nname = Größe\n".getBytes(UTF_8);

  @Test
  void tarAndZipGiveTheSameFiles() throws IOException {
    Sources tar = Archives.open("a", tar(TarConstants.LF_NORMAL, TEXT, "./team/größe.ini"));

    assertThat(Archives.open("a", Archives.pack(tar)).text("team/größe.ini")).contains("Größe");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../config.ini",
        "/etc/config.ini",
        "team/../../config.ini",
        "C:/config.ini",
        "..\\config.ini"
      })
  void aPathThatLeadsOutIsRefused(String path) {
    Planned.refuses(
        "import-escapes", () -> Archives.open("a", tar(TarConstants.LF_NORMAL, TEXT, path)));
    Planned.refuses(
        "import-escapes", () -> Archives.open("a", zip(UnixStat.FILE_FLAG, TEXT, path)));
  }

  @Test
  void linksDevicesAndTwinsAreRefused() {
    for (byte type :
        new byte[] {
          TarConstants.LF_SYMLINK, TarConstants.LF_LINK, TarConstants.LF_CHR, TarConstants.LF_FIFO
        }) {
      Planned.refuses("import-link", () -> Archives.open("a", tar(type, new byte[0], "team/a.md")));
    }
    Planned.refuses("import-link", () -> Archives.open("a", zip(UnixStat.LINK_FLAG, TEXT, "a.md")));
    Planned.refuses(
        "import-duplicate",
        () -> Archives.open("a", tar(TarConstants.LF_NORMAL, TEXT, "a.md", "./a.md")));
  }

  @Test
  void anArchiveThatExplodesIsRefused() {
    byte[] half = new byte[Sources.MOST_BYTES / 2 + 1];
    String[] many =
        IntStream.rangeClosed(0, Sources.MOST_FILES)
            .mapToObj(String::valueOf)
            .toArray(String[]::new);

    Planned.refuses(
        "import-too-large", () -> Archives.open("a", tar(TarConstants.LF_NORMAL, half, "a", "b")));
    Planned.refuses(
        "import-too-large", () -> Archives.open("a", zip(UnixStat.FILE_FLAG, half, "a", "b")));
    Planned.refuses(
        "import-too-large", () -> Archives.open("a", zip(UnixStat.FILE_FLAG, TEXT, many)));
  }

  @Property(tries = 200, seed = "10")
  void aDamagedArchiveIsRefusedOrGivesTheTrueContent(
      @ForAll boolean zipped,
      @ForAll boolean cut,
      @ForAll @IntRange(min = 8, max = 200) int at,
      @ForAll byte value)
      throws IOException {
    byte[] bytes =
        zipped
            ? zip(UnixStat.FILE_FLAG, TEXT, "a.ini")
            : tar(TarConstants.LF_NORMAL, TEXT, "a.ini");
    int place = Math.min(at, bytes.length - 1);
    bytes[place] = value;

    try {
      assertThat(Archives.open("a", cut ? Arrays.copyOf(bytes, place) : bytes).files().values())
          .allMatch(content -> Arrays.equals(content, TEXT));
    } catch (Refusal refusal) {
      assertThat(refusal.code()).startsWith("import-");
    }
  }

  private static byte[] tar(byte type, byte[] content, String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new GZIPOutputStream(bytes), "UTF-8")) {
      for (String name : names) {
        TarArchiveEntry entry = new TarArchiveEntry(name, type, true);
        entry.setModTime(0);
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] zip(int type, byte[] content, String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
      for (String name : names) {
        ZipArchiveEntry entry = new ZipArchiveEntry(name);
        entry.setUnixMode(type | 0644);
        zip.putArchiveEntry(entry);
        zip.write(content);
        zip.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }
}
