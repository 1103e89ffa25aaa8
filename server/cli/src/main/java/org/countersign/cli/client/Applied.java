package org.countersign.cli.client;

import java.nio.file.Path;
import java.util.List;

/** What applying a team file did, or would do. */
public record Applied(
    String team,
    boolean created,
    boolean changed,
    boolean dryRun,
    List<String> differences,
    List<String> missingSecrets,
    List<String> warnings) {

  /** A team file, with the folder that its relative paths start from. */
  private record Request(String file, String text, String directory, boolean dryRun) {}

  public static Applied of(
      ApiClient api, String file, String text, Path directory, boolean dryRun) {
    return api.post("/teams", new Request(file, text, directory.toString(), dryRun), Applied.class);
  }
}
