package org.countersign.cli.client;

import java.util.List;

/** A team as the API lists it. */
public record TeamSummary(
    String name, List<String> repositories, List<Bot> bots, List<Secret> secrets) {
  public static List<TeamSummary> all(ApiClient api) {
    return api.get("/teams", Listing.class).teams();
  }

  /** One of its bots. */
  public record Bot(String name, String role, String harness) {}

  /** A secret that its team file names, and whether it has a value. */
  public record Secret(String name, boolean set) {}

  private record Listing(List<TeamSummary> teams) {}
}
