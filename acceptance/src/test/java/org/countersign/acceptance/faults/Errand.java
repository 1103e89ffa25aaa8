package org.countersign.acceptance.faults;

import java.util.List;
import java.util.Set;

/**
 * What a person wanted, and what they were told and sent on the way.
 *
 * @param task the id that a server acknowledged
 * @param approvals each commit for which they sent an approval, answered or not
 * @param retries the reason of each stop that they had to retry
 */
record Errand(
    String team, String file, String task, Wish wish, Set<String> approvals, List<String> retries) {
  enum Wish {
    MERGE,
    /** They leave it ready, so nothing may merge it. */
    WITHHOLD
  }
}
