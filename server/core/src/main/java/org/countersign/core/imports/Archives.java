package org.countersign.core.imports;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.countersign.core.text.Place;

/** Unpacks tar, tar.gz and zip in memory. Nothing of an archive is ever written to a disk. */
public final class Archives {

  private final Sources sources = new Sources();
  private int room = Sources.MOST_BYTES;

  private Archives() {}

  /** What is no archive is the one file of the import. */
  public static Sources open(String fileName, byte[] bytes) {
    Archives archive = new Archives();
    try {
      if (GzipCompressorInputStream.matches(bytes, bytes.length)) {
        archive.tar(bounded(new GZIPInputStream(new ByteArrayInputStream(bytes))));
      } else if (TarArchiveInputStream.matches(bytes, bytes.length)) {
        archive.tar(bytes);
      } else if (ZipArchiveInputStream.matches(bytes, bytes.length)) {
        archive.zip(bytes);
      } else {
        archive.sources.add(Sources.nameOf(fileName.replace('\\', '/')), bytes);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new Place(fileName, 0)
          .refusal(
              "import-damaged",
              "the archive is damaged or encrypted.",
              "Pack it again, as tar.gz or zip.");
    }
    return archive.sources;
  }

  /** As a zip that {@link #open} reads back. */
  public static byte[] pack(Sources sources) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(packed)) {
      for (Map.Entry<String, byte[]> file : sources.files().entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  // Before the tar is read, since its own headers can be of any size.
  private static byte[] bounded(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(Sources.MOST_BYTES + 1);
    if (bytes.length > Sources.MOST_BYTES) {
      throw Sources.tooLarge();
    }
    return bytes;
  }

  private void tar(byte[] bytes) throws IOException {
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new ByteArrayInputStream(bytes), "UTF-8")) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.isSymbolicLink()
            || entry.isLink()
            || entry.isFIFO()
            || entry.isBlockDevice()
            || entry.isCharacterDevice()) {
          throw Sources.link(entry.getName());
        }
        if (!entry.isCheckSumOK()) {
          throw new IOException();
        }
        take(entry.getName(), read(tar));
      }
    }
  }

  private void zip(byte[] bytes) throws IOException {
    try (ZipFile zip = ZipFile.builder().setByteArray(bytes).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        if (entry.isUnixSymlink()) {
          throw Sources.link(entry.getName());
        }
        try (InputStream in = zip.getInputStream(entry)) {
          byte[] content = read(in);
          CRC32 sum = new CRC32();
          sum.update(content);
          if (sum.getValue() != entry.getCrc()) {
            throw new IOException();
          }
          take(entry.getName(), content);
        }
      }
    }
  }

  private byte[] read(InputStream in) throws IOException {
    byte[] content = in.readNBytes(room + 1);
    room -= content.length;
    if (room < 0) {
      throw Sources.tooLarge();
    }
    return content;
  }

  private void take(String name, byte[] content) {
    String path = name.replace('\\', '/').replaceFirst("^(\\./)++", "");
    // macOS packs a file's attributes as a second file beside it.
    if (!path.isEmpty()
        && !path.startsWith("__MACOSX/")
        && !Sources.nameOf(path).startsWith("._")) {
      sources.add(path, content);
    }
  }
}
