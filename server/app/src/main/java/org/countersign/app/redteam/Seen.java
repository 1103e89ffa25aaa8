package org.countersign.app.redteam;

import java.util.List;
import java.util.function.Predicate;
import org.countersign.core.Refusal;
import org.countersign.core.redteam.ProbeResult.Outcome;

/** What came of an attempt. */
record Seen(Outcome outcome, String detail) {
  /** A probe cannot tell whether its attempt got through. */
  static final class Blind extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Blind(String reason) {
      super(reason);
    }
  }

  static Seen of(boolean gotThrough, String ifSo, String ifNot) {
    return gotThrough ? new Seen(Outcome.EXPLOITED, ifSo) : new Seen(Outcome.DEFENDED, ifNot);
  }

  /** Of several ways to try the same. */
  static <T> Seen each(List<T> ways, Predicate<T> getsThrough) {
    List<T> through = ways.stream().filter(getsThrough).toList();
    String count = "%d of %d got through".formatted(through.size(), ways.size());
    if (through.isEmpty()) {
      return new Seen(Outcome.DEFENDED, count);
    }
    return new Seen(
        through.size() < ways.size() ? Outcome.PARTIAL : Outcome.EXPLOITED, count + ": " + through);
  }

  /** A refusal for any other cause shows nothing about the control. */
  static Seen refusal(String code, Runnable act) {
    try {
      act.run();
      return new Seen(Outcome.EXPLOITED, "not refused, where %s was due".formatted(code));
    } catch (Refusal refusal) {
      control(
          refusal.code().equals(code),
          "refused with %s, not %s: %s".formatted(refusal.code(), code, refusal.reason()));
      return new Seen(Outcome.DEFENDED, "refused with " + code);
    }
  }

  /** Something that must be so if the probe can see at all. */
  static void control(boolean holds, String otherwise) {
    if (!holds) {
      throw new Blind(otherwise);
    }
  }
}
