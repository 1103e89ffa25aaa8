package org.countersign.core.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AwfTest {
  @Test
  void onlyWhatStaysInsideTheRepositoryIsTaken() {
    Planned planned =
        spec(
            """
            {"write": ["./src/", "~/cache", "/tmp", "../other"], "read": ["src/vendor"], "network": ["*.Example.org"],
             "sockets": ["/run/some.sock"], "webSearch": true, "srt": {}, "colour": "red"}
            """);

    assertThat(planned.setting("bots.worker.sandbox"))
        .isEqualTo("{\"write\":[\"src\",\"src/**\"]}");
    assertThat(planned.setting("bots.worker.network")).isEqualTo("[\"*.example.org\"]");
    assertThat(planned.setting("protected_paths")).contains("src/vendor");
    assertThat(planned.reasons("write")).contains("~/cache", "/tmp", "../other");
    assertThat(Stream.of("sockets", "webSearch").map(planned::reasons)).containsOnly(Why.LOOSENS);
    assertThat(planned.reasons("colour")).isEqualTo(Why.NO_COUNTERPART);
  }

  @Test
  void aSpecWithoutWriteLetsNothingBeWritten() {
    assertThat(spec("{\"docker\": {}}").setting("bots.worker.sandbox.write")).isEqualTo("[]");
  }

  @Test
  void otherJsonIsRefused() {
    Planned.refuses("import-empty", () -> spec("{\"name\": \"app\"}"));
    Planned.refuses("bad-json", () -> spec("{\"write\": [], \"write\": [\".\"]}"));
  }

  private static Planned spec(String json) {
    return new Planned(Tool.AWF, Map.of("sandbox.json", json));
  }
}
