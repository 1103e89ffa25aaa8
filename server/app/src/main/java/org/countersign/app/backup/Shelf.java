package org.countersign.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.backup.Backup;
import tools.jackson.core.JacksonException;

/** A folder of backups. Each is a file and a label, which is written last and removed first. */
record Shelf(Path folder) {
  private static final String LABEL = ".json";
  private static final String DRAFT = ".part";

  /** It holds no content, so that backups can be listed and compared without their key. */
  record Label(Backup backup, List<String> checkpoints) {
    Label {
      Objects.requireNonNull(backup);
      checkpoints = List.copyOf(checkpoints);
    }
  }

  /** Newest first. Whatever else lies in the folder is passed over. */
  List<Label> labels() throws IOException {
    return files().stream()
        .filter(name -> isOurs(name, LABEL))
        .flatMap(name -> label(name.replace(LABEL, "")).stream())
        .sorted(Comparator.comparing((Label label) -> label.backup().madeAt()).reversed())
        .toList();
  }

  Path file(String id) {
    return folder.resolve(Backup.fileName(id));
  }

  /** Whether it is here at its full size. */
  boolean has(Backup backup) {
    return label(backup.id()).isPresent() && file(backup.id()).toFile().length() == backup.bytes();
  }

  boolean isIntact(Backup backup) {
    try {
      return sha256(file(backup.id())).equals(backup.sha256());
    } catch (IOException _) {
      return false;
    }
  }

  /** A new file that only its owner can read, and that is no backup until it is kept. */
  Path draft(String id) throws IOException {
    PrivateFiles.createFolder(folder);
    Path draft = folder.resolve(id + DRAFT);
    Files.deleteIfExists(draft);
    return Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  /** When it returns, both files are on disk. */
  void keep(Path draft, Label label) throws IOException {
    String id = label.backup().id();
    try (FileChannel file = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      file.force(true);
    }
    Files.move(draft, file(id), StandardCopyOption.ATOMIC_MOVE);
    PrivateFiles.write(folder, id + LABEL, Json.write(label).getBytes(UTF_8));
  }

  /** A damaged file takes the place of no copy. */
  void copy(Shelf from, Label label) throws IOException {
    Backup backup = label.backup();
    Path draft = draft(backup.id());
    try {
      try (OutputStream out = Files.newOutputStream(draft)) {
        Files.copy(from.file(backup.id()), out);
      }
      if (!sha256(draft).equals(backup.sha256())) {
        throw new IOException("%s does not match its digest".formatted(from.file(backup.id())));
      }
      keep(draft, label);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  void remove(String id) throws IOException {
    Files.deleteIfExists(folder.resolve(id + LABEL));
    Files.deleteIfExists(file(id));
  }

  /** What a crash has left. No backup may be under way. */
  void removeDrafts() throws IOException {
    for (String name : files()) {
      if (isOurs(name, DRAFT)) {
        Files.deleteIfExists(folder.resolve(name));
      }
    }
  }

  static String sha256(Path file) throws IOException {
    MessageDigest digest = Sha256.running();
    Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return HexFormat.of().formatHex(digest.digest());
  }

  private Optional<Label> label(String id) {
    try {
      return Optional.ofNullable(
              Json.read(Files.readString(folder.resolve(id + LABEL)), Label.class))
          .filter(label -> id.equals(label.backup().id()));
    } catch (IOException | JacksonException _) {
      return Optional.empty();
    }
  }

  private List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    } catch (NoSuchFileException _) {
      return List.of();
    }
  }

  private static boolean isOurs(String name, String ending) {
    return name.matches(Backup.ID.pattern() + Pattern.quote(ending));
  }
}
