package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class MergedValueTest {
  private static JsonNode json(String text) {
    return text.isEmpty() ? TeamDocument.ABSENT : Json.MAPPER.readTree(text.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a | {'x':'1'} | {'x':'1','y':'2'} | {'x':'3'} | {'x':'3','y':'2'} | ``
          a | {'x':'1'} | {'x':'2'} | {'x':'3'} | {'x':'3'} | a.x
          a | `` | ['p'] | ['q'] | ['p','q'] | ``
          a | ['p'] | `` | ['p','q'] | ['p','q'] | a
          a | {'x':'1'} | {'x':'2'} | `` | `` | a
          a | [{'name':'d','port':'1'}] | [{'name':'d','port':'2'}] | [{'name':'d','port':'1'},{'name':'e'}] | [{'name':'d','port':'2'},{'name':'e'}] | ``
          bots.b.command | ['rm','x'] | ['rm','y'] | ['ls','x'] | ['ls','x'] | bots.b.command
          """)
  void bothChangesStayOrTheClashIsNamed(
      String path, String base, String theirs, String mine, String merged, String clash) {
    MergedValue both =
        MergedValue.of(List.of(path.split("\\.", -1)), json(base), json(theirs), json(mine));

    assertThat(both.value()).isEqualTo(json(merged));
    assertThat(both.clashes().stream().map(each -> String.join(".", each)).findFirst().orElse(""))
        .isEqualTo(clash);
  }

  @Property(seed = "5", tries = 300)
  void whatEitherTookOffAListIsGoneAndWhatEitherAddedIsThere(
      @ForAll("hosts") Set<String> base,
      @ForAll("hosts") Set<String> theirs,
      @ForAll("hosts") Set<String> mine) {
    MergedValue both =
        MergedValue.of(
            List.of("network"),
            Json.MAPPER.valueToTree(base),
            Json.MAPPER.valueToTree(theirs),
            Json.MAPPER.valueToTree(mine));

    assertThat(both.clashes()).isEmpty();
    assertThat(both.value().valueStream().map(JsonNode::asString))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(theirs.stream(), mine.stream())
                .filter(
                    host -> !base.contains(host) || (theirs.contains(host) && mine.contains(host)))
                .distinct()
                .toList());
  }

  @Provide
  Arbitrary<Set<String>> hosts() {
    return Arbitraries.of("a", "b", "c", "d", "e").set();
  }
}
