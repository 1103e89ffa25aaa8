package org.countersign.acceptance.faults;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.countersign.acceptance.Installation;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** Takes one brief to its end over the API, through whichever replica answers. */
final class Person {
  private static final Duration PATIENCE = Duration.ofMinutes(12);
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final Site site;
  private final String team;
  private final Random random;
  private final Instant end = Instant.now().plus(PATIENCE);
  private String lastAnswer = "";

  Person(Site site, String team, Random random) {
    this.site = site;
    this.team = team;
    this.random = random;
  }

  /** Gives up on a task that hangs, which the checker then finds. */
  Errand pursue(String file, Errand.Wish wish) {
    Errand errand = new Errand(team, file, submit(file), wish, new HashSet<>(), new ArrayList<>());
    while (Instant.now().isBefore(end)
        && !call("GET", "/" + errand.task(), null)
            .map(task -> attend(errand, task))
            .orElse(false)) {
      Fault.last(PAUSE);
    }
    return errand;
  }

  /** A brief whose answer was lost is sent again. If the first arrived, nobody approves it. */
  private String submit(String file) {
    Map<String, String> body =
        Map.of("brief", "Paths: %s\nObjective: Write a note.\n".formatted(file));
    while (Instant.now().isBefore(end)) {
      Optional<JsonNode> task = call("POST", "", body);
      if (task.isPresent()) {
        return task.get().path("id").asString();
      }
      Fault.last(PAUSE);
    }
    throw new AssertionError("No replica took a brief. The last answer: " + lastAnswer);
  }

  /** Whether there is nothing left to do. */
  private boolean attend(Errand errand, JsonNode task) {
    switch (task.path("state").asString()) {
      case "queued", "running" -> {}
      case "ready" -> {
        if (errand.wish() == Errand.Wish.WITHHOLD) {
          return true;
        }
        String head = task.path("head").asString();
        errand.approvals().add(head);
        call("POST", "/" + errand.task() + "/approve", Map.of("commit", head));
      }
      case "blocked", "limited" -> {
        String reason = task.path("reason").asString();
        if (Checker.isOutOfBudget(reason)) {
          return true;
        }
        call("POST", "/" + errand.task() + "/retry", Map.of())
            .ifPresent(_ -> errand.retries().add(reason));
      }
      default -> {
        return true;
      }
    }
    return false;
  }

  private Optional<JsonNode> call(String method, String path, Object body) {
    Replica replica = site.replicas.get(random.nextInt(site.replicas.size()));
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(replica.url() + "/api/v1/teams/" + team + "/tasks" + path))
            .timeout(Duration.ofSeconds(30))
            .header("Authorization", "Bearer " + site.token)
            .header("Content-Type", "application/json")
            .method(
                method, HttpRequest.BodyPublishers.ofString(body == null ? "" : Json.write(body)))
            .build();
    try {
      HttpResponse<String> answer =
          Installation.HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      lastAnswer = answer.body();
      return answer.statusCode() < 300
          ? Optional.of(Json.MAPPER.readTree(answer.body()))
          : Optional.empty();
    } catch (IOException down) {
      lastAnswer = down.toString();
      return Optional.empty();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
