package org.countersign.core.backup;

import java.util.List;

/**
 * The wrapping keys, by their ids alone.
 *
 * @param shared whether replicas are given them, and so make none
 */
public record MasterKeys(boolean shared, List<MasterKey> keys) {
  /** One key, and the tables that have a row under it. */
  public record MasterKey(String purpose, String id, boolean current, List<String> neededBy) {}
}
