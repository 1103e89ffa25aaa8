package org.countersign.app.run;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.jobs.Lease;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.ProviderSpec;

/**
 * Keeps a worker's conversation between its runs on one task. The files are a bot's, and so data.
 */
@Service
public final class Conversations {
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_ENTRIES = 1000;
  private static final int DEEPEST = 5;
  private static final Pattern PATH =
      Pattern.compile("(?:[\\w-]{1,100}/){0,4}[\\w-]{1,200}\\.jsonl");

  private final Database database;

  @Inject
  Conversations(Database database) {
    this.database = database;
  }

  static Path folderIn(RunFolder run) {
    try {
      return Files.createDirectories(run.home().resolveSibling("conversation"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether there was one. Another bot's, model's or provider's is never handed over. */
  boolean restore(Site site, Cast cast, Path folder) {
    List<Map.Entry<String, byte[]>> files =
        database.call(
            site.lease().team().organisation(),
            tx ->
                tx.list(
                    "select path, content from conversation where task_id = ? and speaker = ?",
                    row -> Map.entry(row.getString(1), row.getBytes(2)),
                    site.lease().owner(),
                    speaker(site, cast)));
    try {
      for (Map.Entry<String, byte[]> file : files) {
        if (PATH.matcher(file.getKey()).matches()) {
          Path path = folder.resolve(file.getKey());
          Files.createDirectories(path.getParent());
          Files.write(path, file.getValue());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return !files.isEmpty();
  }

  /** In place of the task's last. After one that is too large, the next run starts afresh. */
  void keep(Site site, Cast cast, Path folder, SecretMask mask) {
    Map<String, byte[]> files = read(folder);
    files.replaceAll((_, content) -> mask.in(content));
    files.keySet().removeIf(path -> !mask.in(path).equals(path));
    Lease lease = site.lease();
    database.run(
        lease.team().organisation(),
        tx -> {
          // As for the log, so that a run which is still dying adds nothing to an erased task.
          tx.lock("output/" + lease.owner());
          if (lease.isHeld(tx)) {
            forget(tx, lease.owner());
            files.forEach((path, content) ->
                tx.update(
                    "insert into conversation (task_id, speaker, path, content) values (?, ?, ?, ?)",
                    lease.owner(),
                    speaker(site, cast),
                    path,
                    content));
          }
        });
  }

  void forget(Site site) {
    database.run(site.lease().team().organisation(), tx -> forget(tx, site.lease().owner()));
  }

  public static void forget(Tx tx, UUID task) {
    tx.update("delete from conversation where task_id = ?", task);
  }

  private static Map<String, byte[]> read(Path folder) {
    Map<String, byte[]> files = new HashMap<>();
    int room = MOST_BYTES;
    try (Stream<Path> paths = Files.walk(folder, DEEPEST)) {
      for (Path path : paths.limit(MOST_ENTRIES).toList()) {
        String name = folder.relativize(path).toString();
        if (PATH.matcher(name).matches() && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
          try (InputStream in = Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS)) {
            byte[] content = in.readNBytes(room + 1);
            room -= content.length;
            if (room < 0) {
              return new HashMap<>();
            }
            files.put(name, content);
          }
        }
      }
    } catch (IOException | UncheckedIOException unreadable) {
      return new HashMap<>();
    }
    return files;
  }

  private static String speaker(Site site, Cast cast) {
    BotSpec bot = cast.bot();
    return Json.write(
        Arrays.asList(
            bot.name(),
            bot.harness(),
            Harnesses.version(bot).orElse(""),
            Providers.of(site.policy(), cast).map(ProviderSpec::baseUrl).orElse(""),
            cast.model(),
            // What it has read is in the conversation, so a narrower sight starts a new one.
            site.ceilings().paths(bot.sandboxOrDefault())));
  }
}
