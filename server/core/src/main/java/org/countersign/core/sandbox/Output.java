package org.countersign.core.sandbox;

/** Receives what a run prints, one call at a time. A chunk may end within a line or a character. */
@FunctionalInterface
public interface Output {
  /** Standard output or standard error. */
  enum Stream {
    OUT,
    ERR
  }

  /** The receiver may keep the bytes. If it throws, the run is stopped. */
  void write(Stream stream, byte[] bytes);

  /** A sentence of the runner's own, such as what a start is waiting for. */
  default void note(String sentence) {}
}
