package org.countersign.core.team;

import java.util.List;
import org.countersign.core.Refusal;

/** A refusal of one value of a {@link TeamDocument}, which a form shows at that value's field. */
public final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<String> path;
  private final Refusal refusal;

  public Misfit(List<String> path, Refusal refusal) {
    super(refusal.getMessage(), refusal);
    this.path = List.copyOf(path);
    this.refusal = refusal;
  }

  /** Empty for the file as a whole. */
  public List<String> path() {
    return path;
  }

  /** It names no file and no line. */
  public Refusal refusal() {
    return refusal;
  }
}
