package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.Locale;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ApiIT {
  private final Installation installation = Installation.shared();

  @Test
  void noRouteButTheDescriptionAnswersWithoutAToken() {
    JsonNode paths =
        Json.MAPPER
            .readTree(installation.http("GET", "/api/v1/openapi.json", "", "").body())
            .path("paths");
    assertThat(paths.propertyNames()).contains("/teams", "/teams/{team}/tasks/{id}/approve");
    String linkCode =
        Json.MAPPER
            .readTree(installation.api("POST", "/sign-in-links", "").body())
            .path("path")
            .asString()
            .replaceAll(".*=", "");
    for (var route : paths.properties()) {
      for (String method : route.getValue().propertyNames()) {
        String path = "/api/v1" + route.getKey().replaceAll("\\{\\w+}", "x");
        for (String authorization : new String[] {"", "Bearer cs_wrong", "Bearer " + linkCode}) {
          int status =
              installation
                  .http(method.toUpperCase(Locale.ROOT), path, "", authorization)
                  .statusCode();
          assertThat(status)
              .as("%s %s", method, path)
              .isEqualTo(path.endsWith("openapi.json") ? 200 : 401);
        }
      }
    }
    assertThat(installation.http("GET", "/api/v1/application.wadl", "", "").statusCode())
        .isEqualTo(401);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[]",
        "null",
        "{\"text\": {}}",
        "{\"text\": \"a\", \"text\": \"b\"}",
        "{\"text\": \"\", \"dryRun\": true}"
      })
  void aMalformedRequestIsAProblemWithoutATrace(String body) {
    HttpResponse<String> answer = installation.api("POST", "/teams", body);
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
    assertThat(answer.body()).contains("bad-request").doesNotContain("Exception", "java.");
  }

  @Test
  void unknownThingsAndOversizedRequestsAreRefused() {
    SampleTeam team = new SampleTeam(installation).apply();
    for (String path :
        new String[] {
          "/nothing",
          "/teams/nobody",
          "/teams/" + team.name + "/tasks/T-99",
          "/teams/" + team.name + "/checks/x"
        }) {
      assertThat(installation.api("GET", path, "").statusCode()).as(path).isEqualTo(404);
    }
    assertThat(installation.api("POST", "/teams", " ".repeat((2 << 20) + 1)).statusCode())
        .isEqualTo(413);
  }

  @Test
  void tasksComeInPages() {
    SampleTeam team = new SampleTeam(installation).worker("true").apply();
    for (int i = 0; i < 3; i++) {
      team.run(SampleTeam.BRIEF);
    }
    String tasks = "/teams/" + team.name + "/tasks?limit=2&state=blocked,ready";
    JsonNode first = Json.MAPPER.readTree(installation.api("GET", tasks, "").body());
    JsonNode second =
        Json.MAPPER.readTree(
            installation.api("GET", tasks + "&after=" + first.path("next").asString(), "").body());
    assertThat(first.path("tasks").valueStream().map(task -> task.path("id").asString()))
        .containsExactly("T-3", "T-2");
    assertThat(second.path("tasks").valueStream().map(task -> task.path("id").asString()))
        .containsExactly("T-1");
    assertThat(second.path("next").isNull()).isTrue();
  }

  @Test
  void aDryRunShowsTheDifferenceAndChangesNothing() {
    SampleTeam team = new SampleTeam(installation).apply().gate("make other-check");
    String file =
        SampleTeam.write(team.folder().resolve("next.yaml"), Json.write(team.file)).toString();
    assertThat(installation.cli("apply", file, "--dry-run").exits(0).out())
        .contains("make other-check");
    assertThat(installation.api("GET", "/teams/" + team.name + "/file", "").body())
        .contains("coder")
        .doesNotContain("other-check");
  }
}
