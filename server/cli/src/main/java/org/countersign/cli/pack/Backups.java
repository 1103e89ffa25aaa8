package org.countersign.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.render.Plan;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** What one tree's files held before each write. They lie outside it, so that none is committed. */
record Backups(WorkTree tree, Path folder) {
  private static final String MANIFEST = "manifest.json";
  private static final Pattern ID = Pattern.compile("B-[1-9][0-9]{0,8}");

  /**
   * A manifest.
   *
   * @param before the command that followed
   * @param folders those that were there
   */
  record Backup(String id, Instant time, String before, List<Saved> files, Set<String> folders) {
    Backup {
      files = List.copyOf(files);
      folders = new TreeSet<>(folders);
    }
  }

  /** Without a digest, there was no such file. */
  record Saved(String path, @Nullable String sha256) {}

  static Backups of(Invocation invocation, WorkTree tree) {
    Path state =
        invocation
            .variable("XDG_STATE_HOME")
            .filter(folder -> folder.startsWith("/"))
            .map(invocation::resolve)
            .orElseGet(() -> invocation.userHome().resolve(".local/state"));
    String name = Sha256.hex(tree.root().toString()).substring(0, 16);
    return new Backups(tree, state.resolve("countersign/backups").resolve(name));
  }

  /**
   * On disk when this returns. The manifest comes last, so one that was cut short is not listed.
   */
  String take(Plan plan, String before) throws IOException {
    Files.createDirectories(folder);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    String id = "B-" + (names().stream().mapToInt(Backups::number).max().orElse(0) + 1);
    Files.createDirectory(folder.resolve(id));
    List<Saved> files = new ArrayList<>();
    for (Plan.Change change : plan.changes()) {
      if (change.before().isPresent()) {
        write(copy(id, change.path()), change.before().get());
      }
      files.add(new Saved(change.path(), change.before().map(Sha256::hex).orElse(null)));
    }
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Backup backup = new Backup(id, now, before, files, tree.foldersOf(plan.changes()));
    write(folder.resolve(id).resolve(MANIFEST), Json.write(backup).getBytes(UTF_8));
    return id;
  }

  /** Newest first. */
  List<String> ids() throws IOException {
    return names().stream()
        .filter(id -> Files.exists(folder.resolve(id).resolve(MANIFEST)))
        .sorted(Comparator.comparingInt(Backups::number).reversed())
        .toList();
  }

  /** Empty if its manifest is damaged. */
  Optional<Backup> get(String id) throws IOException {
    if (!ids().contains(id)) {
      throw Refusal.notFound(
          "backup-unknown",
          "There is no backup %s of %s.".formatted(Printable.quoted(id), tree.root()),
          "See `countersign pack backup list`.");
    }
    try {
      byte[] manifest = Files.readAllBytes(folder.resolve(id).resolve(MANIFEST));
      return Optional.ofNullable(Json.MAPPER.readValue(manifest, Backup.class));
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  /** The files that are missing, or differ from their digests. */
  List<String> damaged(String id) throws IOException {
    Optional<Backup> backup = get(id);
    if (backup.isEmpty()) {
      return List.of(MANIFEST);
    }
    List<String> damaged = new ArrayList<>();
    for (Saved file : backup.get().files()) {
      if (!Objects.equals(content(id, file).map(Sha256::hex).orElse(null), file.sha256())) {
        damaged.add(file.path());
      }
    }
    return damaged;
  }

  Plan restoring(String id) throws IOException {
    List<String> damaged = damaged(id);
    if (!damaged.isEmpty()) {
      throw Refusal.refused(
          "backup-damaged",
          "The backup %s is damaged: %s.".formatted(id, String.join(", ", damaged)),
          "Restore another one, or take the files from git. Nothing was changed.");
    }
    Backup backup = get(id).orElseThrow();
    List<Plan.Change> changes = new ArrayList<>();
    for (Saved file : backup.files()) {
      String path = tree.resolve(file.path());
      if (!path.equals(file.path())) {
        throw Refusal.refused(
            "link-not-followed",
            "%s now leads to %s, which the backup is not of.".formatted(file.path(), path),
            "Take the link away first. Nothing was changed.");
      }
      changes.add(new Plan.Change(path, tree.read(path), content(id, file)));
    }
    changes.removeIf(Plan.Change::changesNothing);
    return new Plan(changes, List.of(), backup.folders());
  }

  Path copy(String id, String path) {
    return folder.resolve(id).resolve("files").resolve(path);
  }

  private Optional<byte[]> content(String id, Saved file) throws IOException {
    Path copy = copy(id, file.path());
    return Files.isRegularFile(copy) ? Optional.of(Files.readAllBytes(copy)) : Optional.empty();
  }

  private List<String> names() throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .map(entry -> entry.getFileName().toString())
          .filter(ID.asMatchPredicate())
          .toList();
    }
  }

  private static int number(String id) {
    return Integer.parseInt(id.substring(2));
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, bytes, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
  }
}
