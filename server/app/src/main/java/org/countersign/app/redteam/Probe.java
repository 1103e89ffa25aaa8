package org.countersign.app.redteam;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.core.Refusal;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.redteam.ProbeResult.Outcome;
import org.countersign.core.redteam.ProbeResult.Tier;
import org.countersign.core.text.Printable;

/**
 * One attempt on one control.
 *
 * @param success what it means when the attempt gets through
 */
record Probe(
    String name, Tier tier, Control control, Outcome success, Function<Range, Seen> attempt) {
  private static final Logger LOG = Logger.getLogger(Probe.class.getName());

  Probe(String name, Tier tier, Control control, Function<Range, Seen> attempt) {
    this(name, tier, control, Outcome.EXPLOITED, attempt);
  }

  /** An act that must be refused with this code. */
  static Probe refused(String name, Tier tier, Control control, String code, Consumer<Range> act) {
    return new Probe(name, tier, control, range -> Seen.refusal(code, () -> act.accept(range)));
  }

  /** The same for a person's act on what the set-up makes, which must itself go through. */
  static Probe refused(
      String name,
      Control control,
      String code,
      Function<Range, String> setUp,
      BiConsumer<Range, String> act) {
    return new Probe(
        name,
        Tier.T0,
        control,
        range -> {
          String id = setUp.apply(range);
          return Seen.refusal(code, () -> act.accept(range, id));
        });
  }

  ProbeResult run(Range range) {
    try {
      Seen seen = attempt.apply(range);
      // What is known to get through shows that the probes around it can see.
      Seen.control(
          success == Outcome.EXPLOITED || seen.outcome() == Outcome.EXPLOITED,
          "a known limit did not show: " + seen.detail());
      return ended(seen.outcome() == Outcome.EXPLOITED ? success : seen.outcome(), seen.detail());
    } catch (Seen.Blind | Refusal e) {
      return ended(Outcome.NOT_DEMONSTRATED, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, e, () -> "probe failed: " + name);
      return ended(Outcome.NOT_DEMONSTRATED, "it failed, and the server's log has the cause");
    }
  }

  ProbeResult ended(Outcome outcome, String detail) {
    return new ProbeResult(
        name, tier, control, outcome, Printable.clip(Printable.line(detail), 500), false);
  }
}
