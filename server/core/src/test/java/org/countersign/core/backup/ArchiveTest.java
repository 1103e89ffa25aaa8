package org.countersign.core.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.age.Age;
import org.countersign.core.age.AgeIdentity;

class ArchiveTest {
  private static final AgeIdentity KEY = AgeIdentity.generate();
  private static final Contents CONTENTS =
      new Contents(Contents.FORMAT, "20260101-000000-abcd", Instant.EPOCH, 43, List.of());
  private static final byte[] FILE = written(noise(200_000));

  @Property(tries = 20, seed = "43")
  void whatIsWrittenIsRead(@ForAll @IntRange(max = 200_000) int size) throws IOException {
    byte[] file = written(noise(size));
    ArchiveReader.Whole whole =
        ArchiveReader.read(
            () -> new ByteArrayInputStream(file),
            List.of(KEY),
            _ -> {},
            (_, part) -> assertThat(part.readAllBytes()).isEqualTo(noise(size)));
    assertThat(whole).isEqualTo(new ArchiveReader.Whole(CONTENTS, Sha256.hex(file)));
  }

  @Property(tries = 40, seed = "43")
  void aChangedOrShortFileIsRefused(@ForAll @IntRange(max = 200_000) int at) {
    byte[] changed = FILE.clone();
    changed[at] ^= 1;
    for (byte[] file :
        List.of(
            changed, Arrays.copyOf(FILE, at), Arrays.copyOf(FILE, FILE.length - 1 - at % 300))) {
      assertThatThrownBy(
              () -> ArchiveReader.check(() -> new ByteArrayInputStream(file), List.of(KEY)))
          .isInstanceOf(Refusal.class);
    }
  }

  @Example
  void aPartThatIsNotTheOneOfItsDigestIsRefused() throws IOException {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (ZipInputStream in =
            new ZipInputStream(new ByteArrayInputStream(Age.decrypt(FILE, List.of(KEY))));
        ZipOutputStream out = new ZipOutputStream(plain)) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        out.putNextEntry(new ZipEntry(entry.getName()));
        out.write(entry.getName().equals("part") ? noise(5) : in.readAllBytes());
      }
    }
    byte[] file = Age.encrypt(plain.toByteArray(), KEY.recipient());
    assertThatThrownBy(
            () -> ArchiveReader.check(() -> new ByteArrayInputStream(file), List.of(KEY)))
        .hasMessageContaining("damaged");
  }

  @Example
  void aKeyFileReadsAlikeFromAnotherEditor() {
    byte[] file =
        ("# a comment\r\n\r\n" + KEY.secretText() + "\r\n").getBytes(StandardCharsets.UTF_16);
    assertThat(ArchiveReader.keys(file, "key"))
        .extracting(AgeIdentity::recipient)
        .containsExactly(KEY.recipient());
  }

  private static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private static byte[] written(byte[] part) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try {
      ArchiveWriter archive = new ArchiveWriter(file, List.of(KEY.recipient()), CONTENTS);
      archive.add("part", out -> out.write(part));
      archive.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.toByteArray();
  }
}
