package org.countersign.core.ledger;

import java.util.List;
import org.countersign.core.signature.Unverifiable;

/** The chains of a ledger, in which each entry names the one before it. */
public final class Chains {
  /** The team's keys, policy, rosters and secrets. */
  public static final String AUTHORITY = "authority";

  /** What the organisation has set for all its teams. */
  public static final String ORGANISATION = "organisation";

  /** The name, keys and addresses by which peers know the team. */
  public static final String IDENTITY = "identity";

  /** Refused envelopes, carried files and stopped mailboxes. */
  public static final String POST = "post";

  /** Alarms about forks, of the peers' ledgers and of the team's own. */
  public static final String WITNESS = "witness";

  private Chains() {}

  /** What people have changed by hand in a repository that the server keeps. */
  public static String files(String repository) {
    return "files:" + repository;
  }

  public static String task(String id) {
    return "task:" + id;
  }

  public static String goal(String id) {
    return "goal:" + id;
  }

  /** Requires that these are the entries of one chain, from its first on, with none left out. */
  public static void requireWhole(String chain, List<Entry> entries) {
    String previous = "";
    for (Entry entry : entries) {
      if (!entry.chain().equals(chain)) {
        throw new Unverifiable("Entry " + entry.index() + " belongs to another chain.");
      }
      if (!entry.previous().orElse("").equals(previous)) {
        throw new Unverifiable(
            "The chain of entry " + entry.index() + " is broken: the entry before it is missing.");
      }
      previous = entry.leafHash().hex();
    }
  }
}
