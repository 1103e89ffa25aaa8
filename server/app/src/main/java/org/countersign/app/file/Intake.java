package org.countersign.app.file;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.file.FileLimits;
import org.countersign.core.file.FileNames;
import org.countersign.core.file.NewFile;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Reads and scans the files that a person hands in, outside the team's lock. */
@Service
public final class Intake {
  private final Database database;
  private final TextScans scans;
  private final Secrets secrets;

  @Inject
  Intake(Database database, TextScans scans, Secrets secrets) {
    this.database = database;
    this.scans = scans;
    this.secrets = secrets;
  }

  /** Files within the limits, whose findings are still to be judged. */
  public static final class Batch {
    private final Map<String, byte[]> contents = new LinkedHashMap<>();
    private final Map<String, List<TextScans.Scanned>> scanned = new LinkedHashMap<>();
    private final List<UUID> uploads = new ArrayList<>();

    /** By name, in the order given. */
    Map<String, byte[]> contents() {
      return contents;
    }

    /**
     * Refuses a high finding that is not exempt, and returns what else a person should know. The
     * parts go with the transaction, so after a refusal they can be used for another try.
     */
    List<String> admit(LockedTeam team, Caller caller, @Nullable String falseAlarm) {
      List<String> remarks = new ArrayList<>();
      scanned.forEach((name, results) -> {
        for (TextScans.Scanned result : results) {
          try {
            remarks.addAll(result.admit(team, caller, falseAlarm));
          } catch (Refusal found) {
            throw new Refusal(
                found.kind(),
                found.code(),
                "The file %s was not taken.".formatted(Printable.quoted(name))
                    + " "
                    + found.reason(),
                found.remedy());
          }
        }
        if (Previews.isPacked(Objects.requireNonNull(contents.get(name)))) {
          remarks.add(
              "The scanner cannot read the text inside %s.".formatted(Printable.quoted(name)));
        }
      });
      uploads.forEach(upload -> FileParts.spend(team.tx(), caller, team.id(), upload));
      return remarks;
    }
  }

  /** The texts of the ledger entry, in which the names stand under {@code key}. */
  static Map<String, String> texts(String key, Collection<String> names, List<String> remarks) {
    String listed = String.join("\n", names);
    return remarks.isEmpty()
        ? Map.of(key, listed)
        : Map.of(key, listed, "flags", String.join("\n", remarks));
  }

  /** For a brief. */
  public Batch attachments(Caller caller, TeamId team, String teamName, List<NewFile> files) {
    return read(caller, team, teamName, files, FileNames::plain);
  }

  Batch read(
      Caller caller,
      TeamId team,
      String teamName,
      List<NewFile> files,
      UnaryOperator<String> naming) {
    Batch batch = new Batch();
    if (files.isEmpty()) {
      return batch;
    }
    FileLimits.requireCount(files.size());
    List<NewFile> named =
        files.stream()
            .map(file -> file.named(naming.apply(Objects.requireNonNullElse(file.name(), ""))))
            .toList();
    FileNames.requireDistinct(named.stream().map(NewFile::name).toList());
    SecretMask mask = secrets.mask(team);
    for (NewFile file : named) {
      String name = file.name();
      long total = batch.contents.values().stream().mapToLong(each -> each.length).sum();
      byte[] content =
          database.call(
              caller.organisation(), tx -> FileParts.content(tx, caller, team, file, total));
      if (!mask.in(name).equals(name) || !Arrays.equals(mask.in(content), content)) {
        throw Refusal.refused(
            "secret-in-file",
            "The file %s holds one of the team's secrets."
                .formatted(Printable.quoted(mask.in(name))),
            "Take it out. No bot may see a secret.");
      }
      batch.contents.put(name, content);
      batch.scanned.put(
          name,
          List.of(
              scans.scan(caller, teamName, "file name", name),
              scans.scanFile(caller, teamName, name, content)));
      if (file.upload() != null) {
        batch.uploads.add(file.upload());
      }
    }
    return batch;
  }
}
