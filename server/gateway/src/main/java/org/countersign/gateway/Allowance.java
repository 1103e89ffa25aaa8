package org.countersign.gateway;

/** How many bytes one run's answers may keep in memory together. */
final class Allowance {
  private long left;

  Allowance(long bytes) {
    left = bytes;
  }

  synchronized boolean take(long bytes) {
    if (bytes > left) {
      return false;
    }
    left -= bytes;
    return true;
  }

  synchronized void giveBack(long bytes) {
    left += bytes;
  }
}
