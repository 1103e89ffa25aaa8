package org.countersign.core.signature;

import org.jspecify.annotations.Nullable;

/** Bytes are not what they claim to be. The message says why, and quotes nothing unsigned. */
public final class Unverifiable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unverifiable(String problem) {
    this(problem, null);
  }

  public Unverifiable(String problem, @Nullable Throwable cause) {
    super(problem, cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
