package org.countersign.core;

import org.jspecify.annotations.Nullable;

/** Something was not done. Carries a stable code, the cause, and the next step. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Decides the HTTP status and the command line's exit status. */
  public enum Kind {
    /** The rules say no. */
    REFUSED(409, 1),
    FORBIDDEN(403, 1),
    NOT_SIGNED_IN(401, 1),
    BAD_INPUT(400, 2),
    NOT_FOUND(404, 2),
    TOO_LARGE(413, 2),
    /** It could not run. */
    UNAVAILABLE(503, 3),
    /** It may be asked for again in a moment. */
    TOO_MANY(429, 3);

    private final int httpStatus;
    private final int exitStatus;

    Kind(int httpStatus, int exitStatus) {
      this.httpStatus = httpStatus;
      this.exitStatus = exitStatus;
    }

    public int httpStatus() {
      return httpStatus;
    }

    public int exitStatus() {
      return exitStatus;
    }
  }

  private final Kind kind;
  private final String code;
  private final String reason;
  private final String remedy;

  public Refusal(Kind kind, String code, String reason, String remedy, @Nullable Throwable cause) {
    super((reason + " " + remedy).strip(), cause);
    this.kind = kind;
    this.code = code;
    this.reason = reason;
    this.remedy = remedy;
  }

  public Refusal(Kind kind, String code, String reason, String remedy) {
    this(kind, code, reason, remedy, null);
  }

  public static Refusal refused(String code, String reason, String remedy) {
    return new Refusal(Kind.REFUSED, code, reason, remedy);
  }

  public static Refusal badInput(String code, String reason, String remedy) {
    return new Refusal(Kind.BAD_INPUT, code, reason, remedy);
  }

  public static Refusal notFound(String code, String reason, String remedy) {
    return new Refusal(Kind.NOT_FOUND, code, reason, remedy);
  }

  public static Refusal tooLarge(String code, String reason, String remedy) {
    return new Refusal(Kind.TOO_LARGE, code, reason, remedy);
  }

  public static Refusal unavailable(String code, String reason, String remedy) {
    return new Refusal(Kind.UNAVAILABLE, code, reason, remedy);
  }

  public static Refusal unavailable(String code, String reason, String remedy, Throwable cause) {
    return new Refusal(Kind.UNAVAILABLE, code, reason, remedy, cause);
  }

  public Kind kind() {
    return kind;
  }

  /** Lower-case words joined by hyphens. Scripts rely on it, so it never changes. */
  public String code() {
    return code;
  }

  public String reason() {
    return reason;
  }

  /** What would lift the refusal. */
  public String remedy() {
    return remedy;
  }

  /** The reason, then the remedy. */
  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
