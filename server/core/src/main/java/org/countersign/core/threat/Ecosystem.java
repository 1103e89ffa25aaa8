package org.countersign.core.threat;

import java.util.Locale;
import org.countersign.core.Named;

/** Where packages come from. */
public enum Ecosystem implements Named {
  MAVEN("Maven", "Maven"),
  NPM("npm", "npm"),
  PYPI("PyPI", "PyPI"),
  GO("Go", "Go"),
  CARGO("Cargo", "crates.io");

  private final String title;
  private final String osvName;

  Ecosystem(String title, String osvName) {
    this.title = title;
    this.osvName = osvName;
  }

  public String title() {
    return title;
  }

  String osvName() {
    return osvName;
  }

  /** One spelling for all that the registry takes for the same package. */
  public String normalise(String name) {
    return switch (this) {
      case MAVEN, NPM, GO -> name;
      case PYPI -> name.toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
      case CARGO -> name.toLowerCase(Locale.ROOT).replace('_', '-');
    };
  }
}
