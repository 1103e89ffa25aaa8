package org.countersign.console.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.team.TeamForms;
import org.countersign.app.team.TeamView;
import org.countersign.console.form.Form;
import org.countersign.core.Json;
import org.countersign.core.team.Misfit;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FormsTest {
  private static final String FILE =
      """
      name: t
      services: [{name: db, host: db.test, port: 5432}]
      host_classes: {a.test: secret}
      ceiling: {write: [], web_search: no}
      authority: {four_eyes: off, signatures: none}
      budget: {per_day: {tokens: 2_000}}
      repositories:
        - {name: app, url: "git@git.test:app.git", credential_secret: GIT, gate: make, deliver: merge}
      providers:
        - name: main
          api: Anthropic
          base_url: https://models.test
          key_secret: MAIN_KEY
          tiers: {strong: large}
          prices: {large: {input: 3.00, output: 15}}
      connectors:
        - {name: mail, url: "https://mcp.test/mcp"}
        - {name: browser, command: [run], reads: [look]}
      bots:
        - name: coder
          role: worker
          harness: claude
          provider: main
          tier: strong
          fallback: main
          timeout: 90s
          resume: yes
          sandbox: {deny_read: [], env: {A: " x "}, storage: {}}
        - {name: checker, role: review, harness: command, command: [run, "", "two\\nlines"], resume: false}
      """;
  private static final TeamSpec POLICY = TeamFile.parse(FILE, "t.yaml", null);
  private static final TeamDocument DOCUMENT = TeamDocument.of(FILE, POLICY);
  private static final List<TeamView.Secret> SECRETS =
      List.of(new TeamView.Secret("MAIN_KEY", true));

  private final RepositoryForm repository = new RepositoryForm(DOCUMENT, "app", SECRETS);
  private final ProviderForm provider = new ProviderForm(DOCUMENT, "main", SECRETS);
  private final List<Form> forms =
      List.of(
          repository,
          provider,
          new ConnectorForm(DOCUMENT, "mail", SECRETS),
          new ConnectorForm(DOCUMENT, "browser", SECRETS),
          new BotForm(DOCUMENT, "coder", POLICY.providers()),
          new BotForm(DOCUMENT, "checker", POLICY.providers()),
          new PolicyForm(DOCUMENT),
          new RulesForm(DOCUMENT),
          new MethodForm(DOCUMENT),
          new PackForm(DOCUMENT),
          new BudgetForm(DOCUMENT, "t"));

  @Test
  void anUntouchedFormChangesNothingHoweverTheFileSpellsItsValues() {
    assertThat(forms).allSatisfy(form -> assertThat(form.edits()).isEmpty());
  }

  @Test
  void everyKeyOfTheTeamFileHasAField() throws IOException {
    try (InputStream file =
        getClass().getResourceAsStream("/countersign/schema/team.schema.json")) {
      JsonNode schema = Json.MAPPER.readTree(file);

      // The wizard asks for the name, and timeout is limits.time.
      assertThat(without(schema, schema, List.of()))
          .containsOnly("name", "bots.coder.timeout", "bots.coder.fallback.harness");
    }
  }

  @Test
  void aFlowsFaultsAreToldWithoutTheLinesOfAFileThatNobodySaw() {
    String flow =
        "mine: {steps: {a: {kind: person, next: {changes: a}}, b: {kind: agent, next: {done: a}}}}";
    TeamDocument edited = DOCUMENT.with(List.of("flows"), TeamDocument.fromYaml(flow, "Flows"));

    assertThatThrownBy(edited::policy)
        .isInstanceOfSatisfying(
            Misfit.class,
            misfit ->
                assertThat(misfit.refusal().reason())
                    .contains(". No way from the start")
                    .doesNotContain("form:"));
  }

  @Test
  void theKeyForANewAddressGetsANameOfItsOwn() {
    provider.secret.setValue("typed");
    assertThat(provider.secrets()).containsOnlyKeys("MAIN_KEY");

    provider.address().set("https://other.test");

    assertThat(provider.secrets()).containsOnlyKeys("MAIN_KEY_2");
    TeamDocument edited = TeamForms.edited(DOCUMENT, provider.edits());
    assertThat(edited.policy().provider("main").keySecret()).isEqualTo("MAIN_KEY_2");
    assertThat(edited.text()).doesNotContain("typed");
  }

  @Test
  void aKeyOfTwoLinesIsRefusedBeforeAnythingIsSaved() {
    provider.secret.setValue("one\ntwo");
    repository.secret.setValue("one\ntwo");

    assertThat(provider.isComplete()).isFalse();
    assertThat(repository.isComplete()).isTrue();
  }

  private Stream<String> without(JsonNode schema, JsonNode node, List<String> path) {
    if (forms.stream().anyMatch(form -> form.labelOf(path).isPresent())) {
      return Stream.empty();
    }
    if (node.has("$ref")) {
      return without(schema, schema.at(node.path("$ref").asString().substring(1)), path);
    }
    String entry =
        Map.of("repositories", "app", "providers", "main", "connectors", "mail", "bots", "coder")
            .get(String.join(".", path));
    if (entry != null) {
      return without(schema, node.path("items"), List.of(path.getFirst(), entry));
    }
    Optional<JsonNode> longForm =
        Stream.of("oneOf", "anyOf")
            .flatMap(key -> node.path(key).valueStream())
            .filter(form -> form.has("$ref"))
            .reduce((_, last) -> last);
    if (longForm.isPresent()) {
      return without(schema, longForm.orElseThrow(), path);
    }
    return node.has("properties")
        ? node.path("properties")
            .propertyStream()
            .flatMap(key ->
                without(
                    schema,
                    key.getValue(),
                    Stream.concat(path.stream(), Stream.of(key.getKey())).toList()))
        : Stream.of(String.join(".", path));
  }
}
