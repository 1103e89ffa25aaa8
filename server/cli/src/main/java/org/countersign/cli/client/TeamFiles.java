package org.countersign.cli.client;

import java.nio.file.Path;
import org.countersign.core.team.Applied;

/** Sends team files to the server. */
public final class TeamFiles {
  /** A team file, with the folder that its relative paths start from. */
  private record Request(String file, String text, String directory, boolean dryRun) {}

  private TeamFiles() {}

  public static Applied apply(
      ApiClient api, String file, String text, Path directory, boolean dryRun) {
    return api.post("/teams", new Request(file, text, directory.toString(), dryRun), Applied.class);
  }
}
