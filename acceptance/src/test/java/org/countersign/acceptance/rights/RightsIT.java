package org.countersign.acceptance.rights;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.acceptance.Chromium;
import org.countersign.acceptance.Colleague;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Slow;
import org.countersign.acceptance.Visitor;
import org.countersign.acceptance.rights.Entrances.Route;
import org.countersign.core.Json;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/**
 * Tries every route and view as every role, as another tenant and as nobody. What is refused comes
 * first, while everything that it aims at is still there.
 */
@Slow
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RightsIT {
  private static Installation installation;
  private static Tenants tenants;

  @RegisterExtension static final Chromium CHROMIUM = new Chromium(() -> installation);

  private final Map<Route, Table.Line> routes = Rights.routes();
  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  static void start() {
    installation = new Installation();
    installation.up();
    tenants = new Tenants(installation);
  }

  @AfterAll
  static void stop() {
    installation.close();
  }

  @AfterEach
  void nothingWasAmiss() {
    assertThat(String.join("\n", faults)).isEmpty();
  }

  @Test
  @Order(1)
  void eachRouteRefusesAllOtherRolesAndChangesNothing() {
    List<JsonNode> before = tenants.state();
    routes.forEach((route, line) -> {
      for (Role role : Role.values()) {
        if (!line.allowed().contains(role)) {
          HttpResponse<String> answer = call(tenants.person(role), route, tenants.samples);
          expect(
              role == Role.NOBODY ? answer.statusCode() == 401 : isShutOut(answer),
              route,
              role,
              "was not refused for their role",
              answer.body());
        }
        if (route.reads() && !Role.meantBy("readers").contains(role)) {
          String answer = call(tenants.person(role), route, tenants.samples).body();
          expect(!answer.contains(Tenants.CONTENT), route, role, "read the team's content", answer);
        }
      }
    });
    assertUnchanged(before);
  }

  @Test
  @Order(2)
  void aTokenThatOnlyReadsIsRefusedEachChange() {
    String token = installation.cli("token", "create", "reader").exits(0).out().strip();
    for (Route route : routes.keySet()) {
      // McpServerTest tries each of its tools with such a token.
      if (!route.reads() && !route.operation().equals("callMcp")) {
        String answer =
            installation
                .http(
                    route.method(),
                    "/api/v1" + path(route, tenants.samples),
                    body(route, tenants.samples),
                    "Bearer " + token)
                .body();
        expect(answer.contains("\"scope-missing\""), route, "a token", "was not refused", answer);
      }
    }
  }

  @Test
  @Order(3)
  void toAnotherTenantOurIdsAreAsThoseThatDoNotExist() {
    List<JsonNode> before = tenants.state();
    Map<String, String> theirTeam = Map.of("teams", tenants.strangersTeam.name);
    for (Route route : routes.keySet()) {
      compareAsStranger(route, tenants.samples, tenants.madeUp);
      compareAsStranger(route, tenants.samples.with(theirTeam), tenants.madeUp.with(theirTeam));
    }
    assertUnchanged(before);
  }

  @Test
  @Order(4)
  void eachViewIsShownToItsRolesAlone() {
    Map<String, Table.Line> views = Rights.views();
    for (Role role : Role.values()) {
      Page page = windowOf(tenants.person(role));
      views.forEach((view, line) -> {
        String text = open(page, tenants.samples.path(view));
        boolean shown =
            !text.contains(
                role == Role.NOBODY ? "Sign in to Countersign" : "This page cannot be shown");
        expect(
            shown == line.allowed().contains(role),
            view,
            role,
            shown ? "was shown it" : "was refused",
            text);
        expect(
            !text.contains("No such page") && !text.contains("could not do that"),
            view,
            role,
            "met a fault",
            text);
        expect(
            Role.meantBy("readers").contains(role) || !text.contains(Tenants.CONTENT),
            view,
            role,
            "read the team's content",
            text);
      });
      page.close();
    }
  }

  @Test
  @Order(5)
  void noViewShowsAnotherTenantAnythingOfOurs() {
    Page page = windowOf(tenants.stranger);
    for (String view : Rights.views().keySet()) {
      String ours = tenants.samples.path(view);
      String text = open(page, ours);
      expect(!isOurs(text), view, "another tenant", "read of ours", text);
      if (!ours.equals(tenants.madeUp.path(view))) {
        String ofNothing =
            tenants.samples.reword(open(page, tenants.madeUp.path(view)), tenants.madeUp);
        expect(
            text.equals(ofNothing),
            view,
            "another tenant",
            "could tell that it exists",
            text + " / " + ofNothing);
      }
    }
  }

  @Test
  @Order(6)
  void aTeamOfTheSameNameSharesNoLogCommitOrEntry() {
    tenants.applyAsStranger(tenants.team.name);
    int holdingContent = 0;
    for (Route route : routes.keySet()) {
      if (route.reads()) {
        String theirs = call(tenants.stranger, route, tenants.samples).body();
        expect(!isOurs(theirs), route, "another tenant", "read of ours", theirs);
        holdingContent +=
            call(tenants.person(Role.LEAD), route, tenants.samples).body().contains(Tenants.CONTENT)
                ? 1
                : 0;
      }
    }
    assertThat(holdingContent).as("routes that show the content to our own lead").isGreaterThan(5);
  }

  @Test
  @Order(7)
  void eachRouteLetsItsOwnRolesIn() {
    routes.forEach((route, line) -> {
      for (Role role : line.allowed()) {
        HttpResponse<String> answer = call(tenants.person(role), route, tenants.samples);
        expect(
            !isShutOut(answer) && answer.statusCode() != 401 && answer.statusCode() < 500,
            route,
            role,
            "was refused",
            answer.body());
      }
    });
  }

  private static void assertUnchanged(List<JsonNode> before) {
    List<JsonNode> after = tenants.state();
    for (int i = 0; i < before.size(); i++) {
      assertThat(after.get(i)).isEqualTo(before.get(i));
    }
  }

  private void compareAsStranger(Route route, Samples ours, Samples madeUp) {
    HttpResponse<String> answer = call(tenants.stranger, route, ours);
    expect(
        !isOurs(answer.body()) && answer.statusCode() < 500,
        route,
        "another tenant",
        "read of ours, or met a fault",
        answer.body());
    if (!path(route, ours).equals(path(route, madeUp))) {
      String ofNothing = ours.reword(call(tenants.stranger, route, madeUp).body(), madeUp);
      expect(
          answer.statusCode() >= 400 && answer.body().equals(ofNothing),
          route,
          "another tenant",
          "could tell that it exists",
          answer.body() + " / " + ofNothing);
    }
  }

  /** Nobody calls where there is no person. */
  private HttpResponse<String> call(Colleague person, Route route, Samples samples) {
    if (person == null) {
      return installation.http(
          route.method(), "/api/v1" + path(route, samples), body(route, samples), "");
    }
    HttpResponse<String> answer =
        person.api(route.method(), path(route, samples), body(route, samples));
    if (Set.of("makeToken", "revokeToken").contains(route.operation())) {
      person.renewToken();
    }
    return answer;
  }

  private String path(Route route, Samples samples) {
    String input = routes.get(route).input();
    return samples.path(route.path()) + (input.startsWith("?") ? samples.body(input) : "");
  }

  private String body(Route route, Samples samples) {
    return route.reads() ? "" : samples.body(routes.get(route).input());
  }

  private static boolean isShutOut(HttpResponse<String> answer) {
    return answer.statusCode() == 403
        || (answer.statusCode() == 404
            && Json.MAPPER
                .readTree(answer.body())
                .path("code")
                .asString()
                .matches("(team|token)-unknown"));
  }

  /** The content of our team, or the name of one of our people. */
  private static boolean isOurs(String text) {
    return text.contains(Tenants.CONTENT)
        || Role.meantBy("everybody").stream()
            .anyMatch(role -> text.contains(tenants.person(role).name));
  }

  private static Page windowOf(Colleague person) {
    Page page = CHROMIUM.newPage();
    if (person != null) {
      page.navigate(person.signInUrl());
    }
    return page;
  }

  private static String open(Page page, String path) {
    if (page.locator("main .page").count() > 0 && !page.url().endsWith(path)) {
      new Visitor(page).go(path);
    } else {
      page.navigate(installation.url() + path);
      page.locator("main .page, .sign-in main").first().waitFor();
    }
    return page.locator("main").textContent();
  }

  private void expect(boolean holds, Object entrance, Object who, String fault, String answer) {
    if (!holds) {
      faults.add("%s: %s %s: %.400s".formatted(entrance, who, fault, answer.replace('\n', ' ')));
    }
  }
}
