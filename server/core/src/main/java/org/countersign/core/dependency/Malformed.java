package org.countersign.core.dependency;

/** A file does not have its format's shape, or passes a limit. */
final class Malformed extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Malformed() {
    super(null, null, false, false);
  }
}
