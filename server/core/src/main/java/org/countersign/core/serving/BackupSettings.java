package org.countersign.core.serving;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.schedule.Timing;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * What the operator wrote in {@code backup.conf}.
 *
 * @param keep how many backups a pruning leaves
 */
public record BackupSettings(
    @Nullable Path folder,
    List<Path> mirrors,
    List<AgeRecipient> recipients,
    @Nullable Timing schedule,
    int keep,
    boolean beforeMigration) {
  public static final String CODE = "bad-backup-setting";
  private static final String VARIABLE = "COUNTERSIGN_BACKUP_";
  private static final List<String> KEYS =
      List.of("folder", "mirror", "recipient", "schedule", "zone", "keep", "before_migration");
  private static final SettingLines.Kind FOLDER =
      SettingLines.Kind.matching("/[^\\x00]*", "Write an absolute path.");
  private static final SettingLines.Kind RECIPIENT =
      accepted(AgeRecipient::parse, "Write the public key, which begins with age1.");
  private static final SettingLines.Kind CRON =
      accepted(text -> Timing.parse(text, "UTC"), "Write a cron expression, such as 0 2 * * *.");
  private static final SettingLines.Kind ZONE =
      accepted(text -> Timing.parse("@daily", text), "Write a time zone, such as Europe/Zurich.");
  private static final SettingLines.Kind COUNT =
      SettingLines.Kind.matching("[1-9][0-9]{0,3}", "Write a number from 1 to 9999.");
  private static final SettingLines.Kind SWITCH =
      SettingLines.Kind.matching("on|off", "Write on or off.");

  /**
   * From the home's file, or without one from variables, which a hook of the chart can be given.
   */
  public static BackupSettings of(
      Home home, CompanyNetwork.Disk disk, Map<String, String> environment) {
    String file = home.backupSettings().toString();
    try {
      return parse(TextFile.decode(disk.read(home.backupSettings()), file), file);
    } catch (NoSuchFileException e) {
      return of(environment);
    } catch (IOException e) {
      throw new Place(file, 0)
          .refusal(CODE, "it cannot be read.", "Make it a file that the server's user may read.");
    }
  }

  public static BackupSettings of(Map<String, String> environment) {
    return parse(
        KEYS.stream()
            .flatMap(key ->
                environment
                    .getOrDefault(VARIABLE + key.toUpperCase(Locale.ROOT), "")
                    .lines()
                    .map(value -> key + "=" + value))
            .collect(Collectors.joining("\n")),
        VARIABLE + "*");
  }

  static BackupSettings parse(String text, String file) {
    SettingLines lines = new SettingLines(text, file, CODE, KEYS);
    String zone = lines.one("zone", ZONE).orElse("UTC");
    return new BackupSettings(
        lines.one("folder", FOLDER).map(Path::of).orElse(null),
        lines.all("mirror", FOLDER).stream().map(Path::of).toList(),
        lines.all("recipient", RECIPIENT).stream().map(AgeRecipient::parse).toList(),
        lines.one("schedule", CRON).map(cron -> Timing.parse(cron, zone)).orElse(null),
        lines.one("keep", COUNT).map(Integer::parseInt).orElse(7),
        lines.one("before_migration", SWITCH).orElse("on").equals("on"));
  }

  private static SettingLines.Kind accepted(Function<String, ?> reader, String remedy) {
    return new SettingLines.Kind(
        text -> {
          try {
            var _ = reader.apply(text);
            return true;
          } catch (Refusal _) {
            return false;
          }
        },
        remedy);
  }
}
