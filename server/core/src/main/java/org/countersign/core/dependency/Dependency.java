package org.countersign.core.dependency;

import org.countersign.core.text.Printable;
import org.countersign.core.threat.PackageName;

/**
 * One version of a package, and the file that asks for it.
 *
 * @param version {@link #ANY} where nothing pins it
 * @param used false where the version is only prescribed, in case something needs the package
 */
public record Dependency(PackageName name, String version, String file, boolean used) {
  public static final String ANY = "*";

  public boolean pinned() {
    return !version.equals(ANY);
  }

  String shownFile() {
    return Printable.line(Printable.clip(file, 200));
  }

  /** Names and versions hold only harmless characters, so this may stand in a sentence. */
  public String label() {
    return pinned() ? name.name() + " " + version : name.name();
  }
}
