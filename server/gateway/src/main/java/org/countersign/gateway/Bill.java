package org.countersign.gateway;

/** One admitted call, which is settled exactly once. */
final class Bill {
  private final long mostInput;

  /** Zero where the call has no cap. */
  private final long mostOutput;

  private final Admission.Settlement settlement;
  private boolean settled;

  Bill(long mostInput, long mostOutput, Admission.Settlement settlement) {
    this.mostInput = mostInput;
    this.mostOutput = mostOutput;
    this.settlement = settlement;
  }

  static Bill free() {
    return new Bill(0, 0, (_, _) -> {});
  }

  /** The provider never got the call, or turned it down. */
  void cancel() {
    settle(new Usage(0, 0, 0, 0), true);
  }

  /**
   * What the provider did not get to report counts at its worst, or a bot could spend for free by
   * hanging up.
   */
  void settle(Usage seen, boolean whole) {
    if (!settled) {
      settled = true;
      boolean inputKnown = seen.total() > seen.output();
      settlement.settle(
          whole
              ? seen
              : new Usage(
                  inputKnown ? seen.input() : mostInput,
                  Math.max(seen.output(), mostOutput),
                  seen.cacheRead(),
                  seen.cacheWrite()),
          whole);
    }
  }
}
