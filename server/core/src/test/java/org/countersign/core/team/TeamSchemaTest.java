package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.task.Delivery;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The JSON Schema and the manual describe the file that the parser reads. */
class TeamSchemaTest {
  private static final Map<String, List<String>> KEYS =
      Map.of(
          "",
          TeamFile.KEYS,
          "/$defs/repository",
          RepositoryReader.KEYS,
          "/$defs/repository/properties/gate_limits",
          RepositoryReader.LIMIT_KEYS,
          "/$defs/provider",
          ProviderReader.KEYS,
          "/$defs/price",
          ProviderReader.PRICE_KEYS,
          "/$defs/tiers",
          ProviderReader.TIER_KEYS,
          "/$defs/bot",
          BotReader.KEYS,
          "/$defs/limits",
          BotReader.LIMIT_KEYS,
          "/$defs/budget",
          TeamFile.BUDGET_KEYS,
          "/$defs/cap",
          TeamFile.CAP_KEYS);

  private final JsonNode schema;
  private final String manual;

  TeamSchemaTest() throws IOException {
    Path checkout = Path.of(System.getProperty("countersign.checkout"));
    schema =
        Json.MAPPER.readTree(
            checkout.resolve("schema/src/main/resources/countersign/schema/team.schema.json"));
    manual = Files.readString(checkout.resolve("docs/team-file.md"));
  }

  @Test
  void theSchemaHasTheSameKeys() {
    KEYS.forEach((pointer, keys) -> {
      assertThat(schema.at(pointer + "/properties").propertyNames())
          .containsExactlyInAnyOrderElementsOf(keys);
      assertThat(schema.at(pointer + "/additionalProperties")).hasToString("false");
    });
  }

  @Test
  void theSchemaHasTheSameWords() {
    Map.<String, Named[]>of(
            "repository/properties/deliver",
            Delivery.Mode.values(),
            "provider/properties/api",
            Api.values(),
            "bot/properties/role",
            Role.values(),
            "bot/properties/harness",
            Harness.values(),
            "bot/properties/tier",
            Tier.values(),
            "effort",
            Effort.values(),
            "data_class",
            DataClass.values())
        .forEach((pointer, words) ->
            assertThat(schema.at("/$defs/" + pointer + "/enum"))
                .hasToString(Json.write(Arrays.asList(words))));
  }

  @Test
  void theSchemaHasTheKeysOfAuthority() {
    assertThat(schema.at("/$defs/authority/properties").propertyNames())
        .containsExactlyElementsOf(TeamFile.AUTHORITY_KEYS);
  }

  @Test
  void theSchemaHasTheSameRulesForNames() {
    assertThat(schema.at("/properties/name/pattern").asString()).isEqualTo("^" + Names.TEAM + "$");
    assertThat(schema.at("/$defs/name/pattern").asString()).isEqualTo("^" + Names.MEMBER + "$");
    assertThat(schema.at("/$defs/secret/pattern").asString()).isEqualTo("^" + Names.SECRET + "$");
  }

  @Test
  void theManualNamesEveryKeyAndItsExampleIsValid() {
    KEYS.values().stream()
        .flatMap(List::stream)
        .forEach(key -> assertThat(manual).containsAnyOf("`" + key + "`", "## " + key));
    int start = manual.indexOf("```yaml") + "```yaml".length();
    assertThat(Samples.parse(manual.substring(start, manual.indexOf("```", start))).bots())
        .hasSize(2);
  }
}
