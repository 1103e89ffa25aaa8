package org.countersign.app.sandbox;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.snapshot.TreeCopy;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Sizes;
import org.countersign.runner.Folders;
import org.jspecify.annotations.Nullable;

/**
 * Kept storage on the server's disk, as {@code storage/TEAM/KEY/current} in the home. A run works
 * on a copy, which then takes the place of the whole, so no two runs' files are ever mixed. No link
 * in it is followed. A home is to have one instance.
 */
@Service
public final class KeptFolders {
  private static final String CURRENT = "current";
  private static final String PREVIOUS = "previous";
  private static final String FILES = "files";

  /** It is written last and deleted first, so that a folder without it holds nothing. */
  private static final String ABOUT = "about.json";

  /**
   * Whose storage it is: that of a bot in one repository, or that of a task's bots.
   *
   * @param name the bot's, or the shared one
   */
  public record Key(String name, @Nullable String repository, @Nullable UUID task) {
    public static Key own(String bot, String repository) {
      return new Key(bot.toLowerCase(Locale.ROOT), repository.toLowerCase(Locale.ROOT), null);
    }

    public static Key shared(String name, UUID task) {
      return new Key(name, null, task);
    }
  }

  /**
   * What is kept under a key.
   *
   * @param seen what the run that wrote it saw of the repository
   * @param data the class of that run's work
   */
  public record About(Key key, long bytes, PathView seen, DataClass data, Instant keptAt) {}

  /** One run's copy. */
  public final class Copy implements AutoCloseable {
    private final Path place;
    private final Key key;
    private final Path files;
    private volatile boolean cleared;

    private Copy(Path place, Key key, Path files) {
      this.place = place;
      this.key = key;
      this.files = files;
    }

    /** No process of the run may be left. Returns why it was not kept, if it was not. */
    public Optional<String> keep(long mostBytes, PathView seen, DataClass data) {
      try {
        long bytes = FolderSize.of(files);
        if (bytes > mostBytes) {
          return Optional.of(
              "it holds %s, and its size is %s"
                  .formatted(Sizes.rounded(bytes), Sizes.rounded(mostBytes)));
        }
        return alone(
            place,
            () -> {
              if (cleared) {
                return Optional.of("it was cleared during the run");
              }
              replace(place, files, new About(key, bytes, seen, data, clock.instant()));
              return Optional.empty();
            });
      } catch (FolderSize.Unwieldy e) {
        return Optional.of(String.valueOf(e.getMessage()));
      } catch (IOException | UncheckedIOException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "Cannot keep {0}: {1}",
            place,
            Printable.line(e.toString()));
        return Optional.of("the server could not copy it; its log has the cause");
      }
    }

    @Override
    public void close() {
      copies.remove(this);
    }
  }

  private interface Work<T> {
    T run() throws IOException;
  }

  private static final System.Logger LOG = System.getLogger(KeptFolders.class.getName());

  private final Path root;
  private final Clock clock;
  private final Set<Copy> copies = ConcurrentHashMap.newKeySet();

  /** Guarded by this object's monitor. */
  private final Set<Path> busy = new HashSet<>();

  @Inject
  KeptFolders(Home home, Clock clock) {
    this.root = home.storage();
    this.clock = clock;
  }

  /** Copies what is kept into a run's empty folder. Gives no copy if what is kept is not fit. */
  public Optional<Copy> copy(UUID team, Key key, Path into, Predicate<About> fit) {
    Path place = place(team, key);
    try {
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
            Copy copy = new Copy(place, key, into);
            copies.add(copy);
            return Optional.of(copy);
          });
    } catch (IOException e) {
      throw Refusal.unavailable(
          "storage-not-copied",
          "The kept storage %s could not be copied.".formatted(key.name()),
          "Check the free space in the server's home, or clear it with `countersign storage clear`. Then retry.",
          e);
    }
  }

  public List<About> list(UUID team) {
    Path folder = root.resolve(team.toString());
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> places = Files.list(folder)) {
      return places.flatMap(place -> newest(place).flatMap(KeptFolders::about).stream()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What runs in progress hold of it is not kept either. */
  public void clear(UUID team, Predicate<Key> which) {
    Stream.concat(copies.stream().map(copy -> copy.key), list(team).stream().map(About::key))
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
  private static void replace(Path place, Path files, About about) throws IOException {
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

  private Path place(UUID team, Key key) {
    return root.resolve(team.toString())
        .resolve(Sha256.hex("%s/%s/%s".formatted(key.name(), key.repository(), key.task())));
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
