package org.countersign.app.keys;

import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** Why a key source cannot be used, and what the operator can do about it. */
final class SourceFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String code;
  private final String remedy;

  SourceFault(String code, String reason, String remedy) {
    this(code, reason, remedy, null);
  }

  SourceFault(String code, String reason, String remedy, @Nullable Throwable cause) {
    super(reason, cause);
    this.code = code;
    this.remedy = remedy;
  }

  Refusal of(String source) {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE,
        code,
        "The key source %s cannot be used. %s".formatted(source, getMessage()),
        "Nothing was recorded. Tell the operator: " + remedy,
        getCause());
  }
}
