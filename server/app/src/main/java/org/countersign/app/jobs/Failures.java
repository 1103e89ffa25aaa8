package org.countersign.app.jobs;

import jakarta.inject.Inject;
import jakarta.persistence.PersistenceException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.store.StoreException;
import org.countersign.core.Refusal;

/** Sorts a job's failures into those that a person must hear of, and those to try again. */
@Service
public final class Failures {
  private static final Logger LOG = Logger.getLogger(Failures.class.getName());

  private final Jobs jobs;

  @Inject
  Failures(Jobs jobs) {
    this.jobs = jobs;
  }

  /** The work's result, or what {@code failed} makes of the reason why there is none. */
  public <T> T attempt(Supplier<T> work, Function<Refusal, T> failed) {
    try {
      return work.get();
    } catch (JobAbandoned | StoreException | PersistenceException e) {
      throw e;
    } catch (RuntimeException e) {
      if (jobs.isStopping()) {
        throw new JobAbandoned("The server is stopping.");
      }
      if (e instanceof Refusal refusal) {
        return failed.apply(refusal);
      }
      LOG.log(Level.SEVERE, "A job failed.", e);
      return failed.apply(
          Refusal.unavailable(
              "internal-error",
              "The server failed at this step (%s).".formatted(e.getClass().getSimpleName()),
              "Its log has the cause. Retry once that is mended."));
    }
  }
}
