package org.countersign.core.request;

import java.util.List;

/**
 * What an audit of a team found.
 *
 * @param sound whether there is no finding. An instrument that has merely expired is none.
 */
public record AuditReport(
    String team,
    boolean sound,
    List<String> findings,
    List<Instrument> instruments,
    List<String> openHalts) {
  /** A waiver, clearance or grant, and whether it could be used now. */
  public record Instrument(String id, String kind, boolean valid, String reason) {}
}
