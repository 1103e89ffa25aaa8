package org.countersign.core.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.exceptionfactory.jagged.UnsupportedRecipientStanzaException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.age.Age;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Streams a backup's parts. They count only once {@link #read} has returned. */
public final class ArchiveReader {
  private static final int LARGEST_CONTENTS = 32 << 20;

  /** Takes one part, and does not close the stream. */
  public interface Taker {
    void take(String name, InputStream part) throws IOException;
  }

  /** Opens the file anew. */
  public interface Source {
    InputStream open() throws IOException;
  }

  /** What a backup says of itself, and the digest of its file. */
  public record Whole(Contents contents, String sha256) {}

  private ArchiveReader() {}

  /** The keys in a file of them. */
  public static List<AgeIdentity> keys(byte[] file, String name) {
    List<AgeIdentity> keys = AgeIdentity.allIn(TextFile.decode(file, name));
    if (keys.isEmpty()) {
      throw Refusal.badInput(
          "backup-key-invalid",
          "%s holds no key that opens backups.".formatted(name),
          "Name a copy of backup.key, or a file that age-keygen wrote.");
    }
    return keys;
  }

  public static Whole check(Source source, List<AgeIdentity> keys) throws IOException {
    return read(source, keys, _ -> {}, (_, _) -> {});
  }

  public static Whole read(
      Source source, List<AgeIdentity> keys, Consumer<Contents> first, Taker taker)
      throws IOException {
    for (AgeIdentity key : keys) {
      MessageDigest digest = Sha256.running();
      try (InputStream file =
          new BufferedInputStream(new DigestInputStream(source.open(), digest), 1 << 16)) {
        InputStream plain;
        try {
          plain = Age.decrypting(file, key);
        } catch (UnsupportedRecipientStanzaException _) {
          continue;
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
          throw damaged(e);
        }
        Contents contents =
            parts(new BufferedInputStream(new Refusing(plain), 1 << 16), first, taker);
        return new Whole(contents, HexFormat.of().formatHex(digest.digest()));
      }
    }
    throw Refusal.refused(
        "backup-key-wrong",
        "The backup is encrypted to another key.",
        "The label beside it lists the public keys of those that open it.");
  }

  private static Contents parts(InputStream plain, Consumer<Contents> first, Taker taker)
      throws IOException {
    try (ZipInputStream zip = new ZipInputStream(plain)) {
      Contents contents = null;
      StringBuilder sums = new StringBuilder();
      for (String name = next(zip); !name.equals(ArchiveWriter.LAST); name = next(zip)) {
        MessageDigest digest = Sha256.running();
        InputStream part = new DigestInputStream(zip, digest);
        if (contents == null) {
          contents = contents(name, part);
          first.accept(contents);
        } else {
          taker.take(name, part);
        }
        part.transferTo(OutputStream.nullOutputStream());
        sums.append(ArchiveWriter.line(name, digest));
      }
      byte[] expected = sums.toString().getBytes(UTF_8);
      if (contents == null || !Arrays.equals(expected, zip.readNBytes(expected.length + 1))) {
        throw damaged(null);
      }
      plain.transferTo(OutputStream.nullOutputStream());
      return contents;
    } catch (ZipException | EOFException e) {
      throw damaged(e);
    }
  }

  private static String next(ZipInputStream zip) throws IOException {
    ZipEntry entry = zip.getNextEntry();
    if (entry == null) {
      throw damaged(null);
    }
    return entry.getName();
  }

  private static Contents contents(String name, InputStream part) throws IOException {
    Contents contents;
    try {
      contents = Json.read(new String(part.readNBytes(LARGEST_CONTENTS), UTF_8), Contents.class);
    } catch (JacksonException e) {
      throw damaged(e);
    }
    if (!name.equals(ArchiveWriter.FIRST)
        || contents == null
        || !Contents.FORMAT.equals(contents.format())) {
      throw Refusal.refused(
          "backup-format-unknown",
          "The file is no backup that this release can read.",
          "Use the release that wrote it, or a later one.");
    }
    if (!Backup.ID.matcher(String.valueOf(contents.id())).matches()) {
      throw damaged(null);
    }
    return contents;
  }

  public static Refusal damaged(@Nullable Throwable cause) {
    return new Refusal(
        Refusal.Kind.REFUSED,
        "backup-damaged",
        "The backup is damaged or cut short.",
        "Use its copy in a mirror, or another backup.",
        cause);
  }

  /** Tells a fault of the file from one of the place that its parts go to. */
  private static final class Refusing extends FilterInputStream {
    Refusing(InputStream plain) {
      super(plain);
    }

    @Override
    public int read(byte[] bytes, int from, int count) {
      try {
        return super.read(bytes, from, count);
      } catch (IOException | RuntimeException e) {
        throw damaged(e);
      }
    }
  }
}
