package org.countersign.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Dump;
import org.countersign.app.store.StoreException;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.backup.ArchiveReader;
import org.countersign.core.backup.ArchiveWriter;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.BackupChecks;
import org.countersign.core.backup.Contents;
import org.countersign.core.serving.BackupSettings;

/** The backups of one home, by its settings as they are now. It needs no server. */
record Vault(Home home, BackupSettings settings) {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  static Vault of(Home home, Map<String, String> environment) {
    return new Vault(home, BackupSettings.of(home, Files::readAllBytes, environment));
  }

  /** A replica's home ends with its pod, and so is no place for a backup. */
  Optional<Shelf> place() {
    return Optional.ofNullable(settings.folder())
        .or(() -> isReplica() ? Optional.empty() : Optional.of(home.root().resolve("backups")))
        .map(Shelf::new);
  }

  Shelf shelf() {
    return place()
        .orElseThrow(() ->
            Refusal.refused(
                "backup-no-place",
                "This installation has no place for backups.",
                "Set backups.claim and backups.recipients in the chart's values, or back up the database and the keys by other means."));
  }

  List<Shelf> mirrors() {
    return settings.mirrors().stream().map(Shelf::new).toList();
  }

  /** The home's own key, if it has made one. */
  List<AgeIdentity> keys() throws IOException {
    Path file = home.backupKey();
    return Files.exists(file)
        ? ArchiveReader.keys(Files.readAllBytes(file), file.toString())
        : List.of();
  }

  /** The checkpoints must have been read before, so that none is ahead of the database. */
  Backup create(DataSource database, List<String> checkpoints, Backup.Cause cause, Instant now)
      throws IOException {
    Shelf shelf = shelf();
    List<AgeRecipient> recipients = recipients();
    String id = STAMP.format(now) + "-" + UUID.randomUUID().toString().substring(0, 4);
    Instant time = now.truncatedTo(ChronoUnit.MILLIS);
    Path draft = shelf.draft(id);
    try (Connection connection = database.getConnection();
        OutputStream file = Files.newOutputStream(draft)) {
      MessageDigest digest = Sha256.running();
      Dump dump = new Dump(connection);
      ArchiveWriter archive =
          new ArchiveWriter(
              new DigestOutputStream(file, digest),
              recipients,
              new Contents(Contents.FORMAT, id, time, dump.schema(), checkpoints));
      dump.writeTo(archive);
      HomeParts.write(home, archive);
      archive.finish();
      Backup backup =
          new Backup(
              id,
              time,
              cause,
              dump.schema(),
              Files.size(draft),
              HexFormat.of().formatHex(digest.digest()),
              recipients.stream().map(AgeRecipient::text).toList());
      shelf.keep(draft, new Shelf.Label(backup, checkpoints));
      return backup;
    } catch (SQLException | StoreException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Copies what each mirror lacks, or with {@code thorough} holds damaged. Returns what failed. */
  List<String> mirror(boolean thorough) throws IOException {
    Shelf shelf = shelf();
    List<String> failures = new ArrayList<>();
    for (Shelf mirror : mirrors()) {
      // Made here, it would hide that a share is not mounted.
      if (!Files.isDirectory(mirror.folder())) {
        failures.add("%s: no such folder".formatted(mirror.folder()));
        continue;
      }
      for (Shelf.Label label : shelf.labels()) {
        try {
          if (!mirror.has(label.backup()) || (thorough && !mirror.isIntact(label.backup()))) {
            mirror.copy(shelf, label);
          }
        } catch (IOException e) {
          failures.add("%s: %s".formatted(mirror.folder(), e));
        }
      }
    }
    return failures;
  }

  /** All but the newest {@code keep}. If those are all damaged, the newest intact one stays too. */
  List<Backup> surplus(int keep) throws IOException {
    Shelf shelf = shelf();
    List<Backup> all = shelf.labels().stream().map(Shelf.Label::backup).toList();
    if (all.size() <= keep) {
      return List.of();
    }
    List<Backup> surplus = new ArrayList<>(all.subList(keep, all.size()));
    all.stream()
        .filter(shelf::isIntact)
        .findFirst()
        .ifPresentOrElse(surplus::remove, surplus::clear);
    return surplus;
  }

  /** From a mirror too, unless that lacks the newest backup, and so may have nothing better. */
  void remove(Backup backup) throws IOException {
    Backup newest = shelf().labels().getFirst().backup();
    for (Shelf mirror : mirrors()) {
      if (mirror.has(newest)) {
        mirror.remove(backup.id());
      }
    }
    shelf().remove(backup.id());
  }

  BackupChecks.Copy check(Shelf shelf, Backup backup) throws IOException {
    Path file = shelf.file(backup.id());
    List<AgeIdentity> keys =
        keys().stream()
            .filter(key -> backup.recipients().contains(key.recipient().text()))
            .toList();
    String problem = null;
    if (!Files.exists(file)) {
      problem = "The file is missing.";
    } else if (!shelf.isIntact(backup)) {
      problem = "The file does not match its digest.";
    } else if (!keys.isEmpty()) {
      try {
        ArchiveReader.check(() -> Files.newInputStream(file), keys);
      } catch (Refusal refusal) {
        problem = refusal.reason();
      }
    }
    return new BackupChecks.Copy(
        backup.id(), file.toString(), problem == null && !keys.isEmpty(), problem);
  }

  private List<AgeRecipient> recipients() throws IOException {
    if (!settings.recipients().isEmpty()) {
      return settings.recipients();
    }
    if (isReplica()) {
      throw Refusal.badInput(
          BackupSettings.CODE,
          "No recipient is named for backups, and a key that a replica made would end with it.",
          "Set backups.recipients in the chart's values.");
    }
    if (keys().isEmpty()) {
      AgeIdentity key = AgeIdentity.generate();
      PrivateFiles.write(
          home.root(),
          home.backupKey().getFileName().toString(),
          ("# public key: " + key.recipient() + "\n" + key.secretText() + "\n").getBytes(UTF_8));
    }
    return keys().stream().map(AgeIdentity::recipient).toList();
  }

  private boolean isReplica() {
    return new WrappingKeys(home).areShared();
  }
}
