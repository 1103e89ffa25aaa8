package org.countersign.app.authority;

import org.countersign.core.authority.Request;

/** A CDI event: a request has been approved or declined. Its observers act in that transaction. */
public record Decided(LockedTeam team, Request request) {
  public boolean approved() {
    return request.approval().isPresent();
  }
}
