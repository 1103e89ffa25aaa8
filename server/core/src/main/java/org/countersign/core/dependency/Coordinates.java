package org.countersign.core.dependency;

import java.util.regex.Pattern;
import org.countersign.core.threat.Ecosystem;

/** The names and versions that a registry can have. Others never reach an address or a sentence. */
final class Coordinates {
  private static final int LONGEST = 256;
  private static final Pattern MAVEN = Pattern.compile("\\w[\\w.-]*:\\w[\\w.-]*");
  private static final Pattern NPM = Pattern.compile("(@[\\w~.-]+/)?[\\w~-][\\w.~-]*");
  private static final Pattern WORD = Pattern.compile("\\w[\\w.-]*");
  private static final Pattern GO = Pattern.compile("\\w[\\w.~-]*(/[\\w~-][\\w.~-]*)*");
  private static final Pattern VERSION = Pattern.compile("\\w[\\w.+!-]*");

  private Coordinates() {}

  static boolean isName(Ecosystem ecosystem, String name) {
    Pattern shape =
        switch (ecosystem) {
          case MAVEN -> MAVEN;
          case NPM -> NPM;
          case GO -> GO;
          case PYPI, CARGO -> WORD;
        };
    return name.length() <= LONGEST && shape.matcher(name).matches();
  }

  static boolean isVersion(Ecosystem ecosystem, String version) {
    return version.length() <= LONGEST
        && VERSION.matcher(version).matches()
        && VersionOrder.of(ecosystem).reads(version);
  }
}
