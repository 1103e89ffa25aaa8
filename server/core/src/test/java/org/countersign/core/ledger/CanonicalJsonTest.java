package org.countersign.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class CanonicalJsonTest {
  @Test
  void vectors() throws IOException {
    List<JsonNode> cases = Vectors.cases("jcs.jsonl");
    assertThat(cases).hasSize(6);
    for (JsonNode c : cases) {
      JsonNode input = Json.MAPPER.readTree(c.get("input").stringValue());
      String expected =
          new String(HexFormat.of().parseHex(c.get("outputHex").stringValue()), UTF_8);
      if (input.has("numbers")) {
        assertThatIllegalArgumentException().isThrownBy(() -> CanonicalJson.bytes(input));
        ((ObjectNode) input).remove("numbers");
        expected = expected.replaceFirst("\"numbers\":\\[.*?],", "");
      }
      assertThat(CanonicalJson.bytes(input)).asString(UTF_8).isEqualTo(expected);
    }
  }

  @Test
  void ofTheNumberVectorsOnlyTheZerosAreExactIntegers() throws IOException {
    for (JsonNode c : Vectors.example("jcsNumbers")) {
      long bits = Long.parseUnsignedLong(c.get("ieee754Hex").stringValue(), 16);
      JsonNode list = Json.MAPPER.createArrayNode().add(Double.longBitsToDouble(bits));
      if (c.get("output").stringValue().equals("0")) {
        assertThat(CanonicalJson.bytes(list)).asString(UTF_8).isEqualTo("[0]");
      } else {
        assertThatIllegalArgumentException().isThrownBy(() -> CanonicalJson.bytes(list));
      }
    }
  }

  @Test
  void keepsEveryDigitOfAnInteger() {
    String json = "[9007199254740991,-9007199254740991,10000000,0]";
    assertThat(CanonicalJson.bytes(Json.MAPPER.readTree(json))).asString(UTF_8).isEqualTo(json);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[9007199254740992]",
        "[-9007199254740993]",
        "{\"a\":[0.5]}",
        "[1e999]",
        "[\"\\ud800\"]",
        "{\"\\udc00\":1}"
      })
  void refusesWhatWouldNotComeBackExactly(String json) {
    JsonNode value = Json.MAPPER.readTree(json);
    assertThatIllegalArgumentException().isThrownBy(() -> CanonicalJson.bytes(value));
  }
}
