package org.countersign.app.jobs;

/** A job gives up without a result: the server is stopping, or the job has lost its lease. */
public final class JobAbandoned extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public JobAbandoned(String why) {
    super(why, null, false, false);
  }
}
