package org.countersign.runner;

/** A limit that this machine cannot hold, and whether somebody set it. */
public record Unheld(String name, boolean set, String why) {
  public String sentence() {
    return name + ": " + why;
  }
}
