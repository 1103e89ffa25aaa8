package org.countersign.gateway;

/** The tokens of one model call. No token is counted twice: {@code input} is the uncached part. */
public record Usage(long input, long output, long cacheRead, long cacheWrite) {
  public long total() {
    return input + output + cacheRead + cacheWrite;
  }
}
