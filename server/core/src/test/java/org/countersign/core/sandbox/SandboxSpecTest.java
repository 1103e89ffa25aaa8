package org.countersign.core.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxSpecTest {
  private static SandboxSpec spec(String word, Map<String, String> variables, Integer... ports) {
    return new SandboxSpec(
        new UUID(0, 1),
        List.of(word),
        variables,
        List.of(),
        List.of(),
        null,
        Path.of("socket"),
        List.of(ports),
        Limits.defaults());
  }

  @Test
  void limitsKnowWhichWereSet() {
    Limits limits = Limits.of(null, 4L << 30, null, Long.MAX_VALUE);

    assertThat(limits.timeLimit()).isEqualTo(new Limit<>(Duration.ofMinutes(30), false));
    assertThat(limits.memory()).isEqualTo(new Limit<>(Limits.defaults().memory().value(), true));
    assertThat(limits.diskBytes()).isGreaterThanOrEqualTo(limits.resultBytes());
  }

  @Test
  void aLimitOfZeroIsRefused() {
    assertThatThrownBy(() -> Limits.of(null, null, 0, null))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("processes");
  }

  @Test
  void whatNoProcessCouldBeGivenIsRefused() {
    assertThat(spec("sh", Map.of("A", "b=c"), 8080, 8080).loopbackServices()).containsExactly(8080);

    assertThatThrownBy(() -> spec("", Map.of())).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> spec("a\0b", Map.of())).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> spec("sh", Map.of("A=b", "c"))).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> spec("sh", Map.of("A", "\0"))).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> spec("sh", Map.of(), SandboxPaths.GATEWAY_PORT))
        .isInstanceOf(Refusal.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "workspace", "/a/../proc", "/a/.", "/a//b", "/a\0--bind"})
  void aMountsTargetIsAPlainAbsolutePath(String target) {
    assertThatIllegalArgumentException().isThrownBy(() -> new Mount(Path.of("a"), target, false));
  }
}
