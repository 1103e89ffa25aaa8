package org.countersign.app.jobs;

/** A job cannot start yet. It gives its thread back, and is run again shortly. */
public final class JobPostponed extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public JobPostponed() {
    super(null, null, false, false);
  }
}
