package org.countersign.core.dependency;

import java.util.Comparator;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.countersign.core.threat.Ecosystem;

/** Which of two versions is the later. It compares only those that it {@link #reads}. */
enum VersionOrder implements Comparator<String> {
  SEMVER,
  PEP_440,
  MAVEN;

  private static final int LONGEST = 256;

  static VersionOrder of(Ecosystem ecosystem) {
    return switch (ecosystem) {
      case MAVEN -> MAVEN;
      case PYPI -> PEP_440;
      case NPM, GO, CARGO -> SEMVER;
    };
  }

  boolean reads(String version) {
    return !version.isEmpty()
        && version.length() <= LONGEST
        && switch (this) {
          case SEMVER -> SemanticVersion.reads(version);
          case PEP_440 -> PythonVersion.reads(version);
          case MAVEN -> true;
        };
  }

  @Override
  public int compare(String one, String other) {
    return switch (this) {
      case SEMVER -> SemanticVersion.compare(one, other);
      case PEP_440 -> PythonVersion.compare(one, other);
      case MAVEN -> new ComparableVersion(one).compareTo(new ComparableVersion(other));
    };
  }
}
