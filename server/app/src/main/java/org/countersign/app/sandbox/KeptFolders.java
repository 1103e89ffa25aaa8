package org.countersign.app.sandbox;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.countersign.app.Service;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.Seals;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.Tx;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * Kept storage. A run works on a copy, which then takes the place of the whole, so no two runs'
 * files are ever mixed.
 */
@Service
public final class KeptFolders {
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

    String place() {
      return Sha256.hex("%s/%s/%s".formatted(name, repository, task));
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
    private final KeptStore.Hold hold;
    private final Key key;
    private final Path files;

    private Copy(KeptStore.Hold hold, Key key, Path files) {
      this.hold = hold;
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
        return hold.replace(files, new About(key, bytes, seen, data, clock.instant()));
      } catch (FolderSize.Unwieldy e) {
        return Optional.of(String.valueOf(e.getMessage()));
      } catch (IOException | UncheckedIOException | StoreException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "Cannot keep {0}: {1}",
            key.place(),
            Printable.line(e.toString()));
        return Optional.of("the server could not copy it; its log has the cause");
      }
    }

    @Override
    public void close() {
      hold.release();
    }
  }

  private static final System.Logger LOG = System.getLogger(KeptFolders.class.getName());

  private final KeptStore store;
  private final Clock clock;

  @Inject
  KeptFolders(
      RunnerSettings settings,
      Home home,
      Database database,
      Ledger ledger,
      Seals seals,
      Clock clock) {
    this(
        settings.cluster() == null
            ? new KeptInHome(home)
            : new KeptInDatabase(database, ledger, seals),
        clock);
  }

  KeptFolders(KeptStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Copies what is kept into a run's empty folder. Gives no copy if what is kept is not fit. */
  public Optional<Copy> copy(Lease lease, Key key, Path into, Predicate<About> fit) {
    try {
      return store.copy(lease, key, into, fit).map(hold -> new Copy(hold, key, into));
    } catch (IOException e) {
      throw Refusal.unavailable(
          "storage-not-copied",
          "The kept storage %s could not be copied.".formatted(key.name()),
          "Check the free space in the server's home, or clear it with `countersign storage clear`. Then retry.",
          e);
    }
  }

  List<About> list(Tx tx, UUID team) {
    return store.list(tx, team);
  }

  /** Once this commits it is gone, and what runs in progress hold of it is not kept either. */
  void clear(Tx tx, UUID team, Predicate<Key> which) {
    store.clear(tx, team, which);
  }
}
