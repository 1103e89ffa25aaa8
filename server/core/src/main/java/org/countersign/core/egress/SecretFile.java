package org.countersign.core.egress;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;

/** A secret that a setting names by its file, so that the settings themselves need not be one. */
public final class SecretFile {
  private SecretFile() {}

  /** Its one line. A relative name starts beside the settings. */
  public static String read(
      CompanyNetwork.Disk disk, Path settings, String name, Place place, String code) {
    String secret;
    try {
      secret = TextFile.decode(disk.read(settings.resolveSibling(name)), name).strip();
    } catch (IOException | InvalidPathException e) {
      throw place.refusal(
          code,
          Printable.line(name) + " cannot be read.",
          "Name a file that the server's user may read.");
    }
    if (secret.lines().count() != 1) {
      throw place.refusal(
          code,
          "%s is empty, or has several lines.".formatted(Printable.line(name)),
          "Put the secret alone into it.");
    }
    return secret;
  }
}
