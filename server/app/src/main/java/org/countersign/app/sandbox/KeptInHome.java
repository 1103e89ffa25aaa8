package org.countersign.app.sandbox;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.app.jobs.Lease;
import org.countersign.app.sandbox.KeptFolders.About;
import org.countersign.app.snapshot.TreeCopy;
import org.countersign.app.store.Tx;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.runner.Folders;

/**
 * Kept storage on the server's disk, as {@code storage/TEAM/KEY/current} in the home. No link in it
 * is followed. A home is to have one instance.
 */
final class KeptInHome implements KeptStore {
  private static final String CURRENT = "current";
  private static final String PREVIOUS = "previous";
  private static final String FILES = "files";

  /** It is written last and deleted first, so that a folder without it holds nothing. */
  private static final String ABOUT = "about.json";

  private final class Copy implements Hold {
    private final Path place;
    private final KeptFolders.Key key;
    private volatile boolean cleared;

    private Copy(Path place, KeptFolders.Key key) {
      this.place = place;
      this.key = key;
    }

    @Override
    public Optional<String> replace(Path files, About about) throws IOException {
      return alone(
          place,
          () -> {
            if (cleared) {
              return Optional.of(CLEARED);
            }
            swap(place, files, about);
            return Optional.empty();
          });
    }

    @Override
    public void release() {
      copies.remove(this);
    }
  }

  private interface Work<T> {
    T run() throws IOException;
  }

  private final Path root;
  private final Set<Copy> copies = ConcurrentHashMap.newKeySet();

  /** Guarded by this object's monitor. */
  private final Set<Path> busy = new HashSet<>();

  KeptInHome(Home home) {
    this.root = home.storage();
  }

  @Override
  public Optional<Hold> copy(Lease lease, KeptFolders.Key key, Path into, Predicate<About> fit)
      throws IOException {
    Path place = place(lease.team().team(), key);
    return alone(
        place,
        () -> {
          Optional<Path> kept = newest(place);
          if (kept.isPresent()) {
            if (!about(kept.get()).map(fit::test).orElse(false)) {
              return Optional.empty();
            }
            TreeCopy.whole(kept.get().resolve(FILES), into);
          }
          Copy copy = new Copy(place, key);
          copies.add(copy);
          return Optional.of(copy);
        });
  }

  @Override
  public List<About> list(Tx tx, UUID team) {
    return onDisk(team);
  }

  @Override
  public void clear(Tx tx, UUID team, Predicate<KeptFolders.Key> which) {
    tx.afterCommit(() -> deleteAll(team, which));
  }

  private List<About> onDisk(UUID team) {
    Path folder = root.resolve(team.toString());
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> places = Files.list(folder)) {
      return places.flatMap(place -> newest(place).flatMap(KeptInHome::about).stream()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void deleteAll(UUID team, Predicate<KeptFolders.Key> which) {
    Stream.concat(copies.stream().map(copy -> copy.key), onDisk(team).stream().map(About::key))
        .filter(which)
        .map(key -> place(team, key))
        .distinct()
        .toList()
        .forEach(this::delete);
  }

  private void delete(Path place) {
    try {
      var _ =
          alone(
              place,
              () -> {
                copies.stream()
                    .filter(copy -> copy.place.equals(place))
                    .forEach(copy -> copy.cleared = true);
                Files.deleteIfExists(place.resolve(PREVIOUS).resolve(ABOUT));
                Files.deleteIfExists(place.resolve(CURRENT).resolve(ABOUT));
                Folders.delete(place);
                return true;
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** After a crash at any line, {@link #newest} finds the old files or the new ones, whole. */
  private static void swap(Path place, Path files, About about) throws IOException {
    Path next = place.resolve("next");
    Folders.delete(next);
    try {
      TreeCopy.whole(files, Files.createDirectories(next.resolve(FILES)));
      Files.writeString(next.resolve(ABOUT), Json.write(about));
      TreeCopy.flush(next);
      Path current = place.resolve(CURRENT);
      if (Files.exists(current)) {
        Folders.delete(place.resolve(PREVIOUS));
        Files.move(current, place.resolve(PREVIOUS), StandardCopyOption.ATOMIC_MOVE);
      }
      Files.move(next, current, StandardCopyOption.ATOMIC_MOVE);
      Folders.delete(place.resolve(PREVIOUS));
    } finally {
      Folders.delete(next);
    }
  }

  private static Optional<Path> newest(Path place) {
    return Stream.of(CURRENT, PREVIOUS)
        .map(place::resolve)
        .filter(folder -> Files.exists(folder.resolve(ABOUT)))
        .findFirst();
  }

  private static Optional<About> about(Path kept) {
    try {
      return Optional.of(Json.read(Files.readString(kept.resolve(ABOUT)), About.class));
    } catch (IOException beingReplaced) {
      return Optional.empty();
    }
  }

  private Path place(UUID team, KeptFolders.Key key) {
    return root.resolve(team.toString()).resolve(key.place());
  }

  private <T> T alone(Path place, Work<T> work) throws IOException {
    synchronized (this) {
      try {
        while (!busy.add(place)) {
          wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("The wait for kept storage was cut short.");
      }
    }
    try {
      return work.run();
    } finally {
      synchronized (this) {
        busy.remove(place);
        notifyAll();
      }
    }
  }
}
