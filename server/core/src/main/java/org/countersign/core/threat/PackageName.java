package org.countersign.core.threat;

/**
 * A package, in its ecosystem's one spelling.
 *
 * @param name for Maven {@code group:artifact}, and for Go the module's path
 */
public record PackageName(Ecosystem ecosystem, String name) {
  public PackageName {
    name = ecosystem.normalise(name);
  }
}
