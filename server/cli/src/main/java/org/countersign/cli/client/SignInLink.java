package org.countersign.cli.client;

import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A link that signs its first visitor in to the console. */
public record SignInLink(String url, String expiresAt) {
  public static SignInLink create(ApiClient api) {
    JsonNode link = api.post("/sign-in-links", Map.of(), JsonNode.class);
    return new SignInLink(
        api.publicUrl() + link.path("path").asString(), link.path("expires_at").asString());
  }

  /** The same link, opening the page of a task. */
  public SignInLink toTask(String team, String task) {
    return new SignInLink(url + ApiClient.path("&to=/teams/%s/tasks/%s", team, task), expiresAt);
  }
}
