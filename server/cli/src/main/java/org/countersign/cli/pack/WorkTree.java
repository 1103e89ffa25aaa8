package org.countersign.cli.pack;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.render.Plan;
import org.countersign.core.render.Tree;
import org.countersign.core.text.Place;

/**
 * The files below one folder. No link is followed out of it, and a plan is carried out whole or not
 * at all.
 */
record WorkTree(Path root) implements Tree {
  private static final int LARGEST = 4 * 1024 * 1024;

  @Override
  public String resolve(String path) {
    Path real =
        real(path).orElseThrow(() -> badLink(path, "leads out of the repository, or nowhere"));
    String resolved = root.relativize(real).toString();
    if (!resolved.equals(path) && !resolved.toLowerCase(Locale.ROOT).endsWith(ending(path))) {
      throw badLink(path, "leads to another kind of file");
    }
    return resolved;
  }

  @Override
  public Optional<byte[]> read(String path) {
    Path file = root.resolve(path);
    if (Files.notExists(file, NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    try {
      if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || Files.size(file) > LARGEST) {
        throw new Place(path, 0)
            .refusal(
                "file-unreadable",
                "this is not a plain file of up to 4 MiB.",
                "Move it aside. Nothing was changed.");
      }
      return Optional.of(Files.readAllBytes(file));
    } catch (IOException e) {
      throw UserFiles.unreadable(path, e);
    }
  }

  @Override
  public Optional<List<String>> list(String folder) {
    Path real = real(folder).filter(Files::isDirectory).orElse(null);
    if (real == null) {
      return Optional.empty();
    }
    try (Stream<Path> entries = Files.list(real)) {
      return Optional.of(entries.map(entry -> entry.getFileName().toString()).sorted().toList());
    } catch (IOException e) {
      throw UserFiles.unreadable(folder, e);
    }
  }

  /** The folders on the way to these files that are there now. */
  Set<String> foldersOf(List<Plan.Change> changes) {
    Set<String> folders = new TreeSet<>();
    for (Plan.Change change : changes) {
      for (Path up = Path.of(change.path()).getParent(); up != null; up = up.getParent()) {
        if (Files.isDirectory(root.resolve(up))) {
          folders.add(up.toString());
        }
      }
    }
    return folders;
  }

  /** Each file is replaced in one step. If one cannot be, those before it are put back. */
  void apply(Plan plan, String restoring) {
    Set<String> folders = foldersOf(plan.changes());
    List<Plan.Change> done = new ArrayList<>();
    for (Plan.Change change : plan.changes()) {
      try {
        requireAsPlanned(change);
        put(change.path(), change.after());
        done.add(change);
      } catch (IOException | Refusal e) {
        String remedy =
            undo(done)
                ? "Nothing was changed. Put that right, and try again."
                : "Run `%s`.".formatted(restoring);
        prune(plan.changes(), folders);
        throw Refusal.unavailable(
            "write-failed",
            "%s could not be written (%s).".formatted(change.path(), e.getMessage()),
            remedy,
            e);
      }
    }
    prune(plan.changes(), plan.folders());
  }

  private void requireAsPlanned(Plan.Change change) throws IOException {
    if (!resolve(change.path()).equals(change.path())
        || !new Plan.Change(change.path(), change.before(), read(change.path())).changesNothing()) {
      throw new IOException("something else has just changed it");
    }
  }

  private boolean undo(List<Plan.Change> done) {
    boolean whole = true;
    for (Plan.Change change : done.reversed()) {
      try {
        put(change.path(), change.before());
      } catch (IOException _) {
        whole = false;
      }
    }
    return whole;
  }

  private void put(String path, Optional<byte[]> content) throws IOException {
    Path file = root.resolve(path);
    if (content.isEmpty()) {
      Files.delete(file);
      return;
    }
    Files.createDirectories(file.getParent());
    Path draft = file.resolveSibling(".countersign-" + UUID.randomUUID());
    try {
      Files.createFile(draft);
      if (Files.exists(file)) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
      }
      Files.write(draft, content.get(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Takes away the folders that are left empty, unless they are to stay. */
  private void prune(List<Plan.Change> changes, Set<String> staying) {
    for (Plan.Change change : changes) {
      Path up = Path.of(change.path()).getParent();
      while (up != null
          && !staying.contains(up.toString())
          && !isLinkedTo(up)
          && deleteIfEmpty(up)) {
        up = up.getParent();
      }
    }
  }

  /** As .claude may be to another folder. Without that folder, the link would lead nowhere. */
  private boolean isLinkedTo(Path folder) {
    return list("").orElseThrow().stream()
        .filter(name -> Files.isSymbolicLink(root.resolve(name)))
        .anyMatch(name -> real(name).equals(Optional.of(root.resolve(folder))));
  }

  private boolean deleteIfEmpty(Path folder) {
    Path whole = root.resolve(folder);
    return Files.notExists(whole)
        || (Files.isDirectory(whole, NOFOLLOW_LINKS) && whole.toFile().delete());
  }

  /** Empty if any step leaves the tree, or goes into git's own files. */
  private Optional<Path> real(String path) {
    Path at = root;
    for (String name : path.split("/", -1)) {
      at = at.resolve(name).normalize();
      try {
        at = Files.isSymbolicLink(at) ? at.toRealPath() : at;
      } catch (IOException _) {
        return Optional.empty();
      }
      if (!at.startsWith(root)
          || root.relativize(at).toString().matches("(?is)(.*/)?\\.git(/.*)?")) {
        return Optional.empty();
      }
    }
    return Optional.of(at);
  }

  private static String ending(String path) {
    return path.substring(Math.max(0, path.lastIndexOf('.')));
  }

  private static Refusal badLink(String path, String how) {
    return Refusal.refused(
        "link-not-followed",
        "The way to %s has a link that %s.".formatted(path, how),
        "Replace the link, or leave that surface out with --surface. Nothing was changed.");
  }
}
