package org.countersign.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.backup.Backup;
import org.countersign.core.serving.BackupSettings;

/** The backup before a migration. If there is a place for it and it fails, nothing is migrated. */
public final class BeforeMigration {
  private static final Logger LOG = Logger.getLogger(BeforeMigration.class.getName());
  private static final String NO_PLACE =
      "No backup is taken before this migration, as there is no place for one.";

  private BeforeMigration() {}

  public static void ofServer(Home home, DataSource asOwner) {
    take(Vault.of(home, System.getenv()), asOwner, LOG::warning);
  }

  /**
   * The migration's own program backs up only if it is given a folder, and the home with the keys.
   */
  public static void ofJob(
      Map<String, String> environment, DataSource asOwner, Consumer<String> say) {
    BackupSettings settings = BackupSettings.of(environment);
    String home = environment.getOrDefault(Home.VARIABLE, "");
    if (settings.folder() == null) {
      say.accept(NO_PLACE);
    } else if (home.isEmpty() || !Files.isDirectory(new Home(Path.of(home)).wrappingKeys())) {
      throw Refusal.badInput(
          BackupSettings.CODE,
          "A backup needs the wrapping keys.",
          "Set COUNTERSIGN_HOME to the home that holds them.");
    } else {
      take(new Vault(new Home(Path.of(home)), settings), asOwner, say);
    }
  }

  private static void take(Vault vault, DataSource asOwner, Consumer<String> say) {
    if (!vault.settings().beforeMigration()) {
      say.accept("No backup is taken before this migration, as before_migration is off.");
    } else if (vault.place().isEmpty()) {
      say.accept(NO_PLACE);
    } else {
      try {
        Backup backup =
            vault.create(
                asOwner,
                KnownCheckpoints.notesIn(vault.home().checkpoints()),
                Backup.Cause.MIGRATION,
                Instant.now());
        say.accept(
            "The backup from before this migration is %s."
                .formatted(vault.shelf().file(backup.id())));
        vault.mirror(false).forEach(failure -> say.accept("It is not in the mirror " + failure));
      } catch (IOException e) {
        throw Refusal.unavailable(
            "backup-failed",
            "The database was not migrated, since the backup before that failed: %s.".formatted(e),
            "Make room in %s, or set before_migration=off in backup.conf."
                .formatted(vault.shelf().folder()),
            e);
      }
    }
  }
}
