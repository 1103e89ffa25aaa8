package org.countersign.core.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.age.Age;
import org.countersign.core.age.AgeRecipient;

/** Streams a backup: a ZIP file in an age file, which ends with the digest of each part. */
public final class ArchiveWriter {
  static final String FIRST = "backup.json";
  static final String LAST = "SHA256SUMS";

  /** Writes one part, and does not close the stream. */
  public interface Part {
    void writeTo(OutputStream out) throws IOException;
  }

  private final ZipOutputStream zip;
  private final StringBuilder sums = new StringBuilder();

  public ArchiveWriter(OutputStream file, List<AgeRecipient> recipients, Contents contents)
      throws IOException {
    zip = new ZipOutputStream(new BufferedOutputStream(Age.encrypting(file, recipients), 1 << 16));
    zip.setLevel(Deflater.BEST_SPEED);
    add(FIRST, out -> out.write(Json.write(contents).getBytes(UTF_8)));
  }

  public void add(String name, Part part) throws IOException {
    MessageDigest digest = Sha256.running();
    zip.putNextEntry(new ZipEntry(name));
    OutputStream out = new BufferedOutputStream(new DigestOutputStream(zip, digest), 1 << 16);
    part.writeTo(out);
    out.flush();
    sums.append(line(name, digest));
  }

  /** Closes the file. Without this, it is no backup. */
  public void finish() throws IOException {
    zip.putNextEntry(new ZipEntry(LAST));
    zip.write(sums.toString().getBytes(UTF_8));
    zip.close();
  }

  /** As {@code sha256sum} writes it. */
  static String line(String name, MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest()) + "  " + name + "\n";
  }
}
