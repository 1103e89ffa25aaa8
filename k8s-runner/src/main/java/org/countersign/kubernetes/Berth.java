package org.countersign.kubernetes;

/**
 * A pod as the servers and the gateway know it.
 *
 * @param tokenHash the SHA-256 of its token, in hex
 */
public record Berth(String tokenHash, String namespace) {
  private static final int NAME_DIGITS = 20;

  /** Of the pod, its policy and its Secret. */
  public String name() {
    return "run-" + tokenHash.substring(0, NAME_DIGITS);
  }
}
