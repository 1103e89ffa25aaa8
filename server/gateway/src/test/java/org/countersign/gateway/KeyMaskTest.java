package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class KeyMaskTest {
  @Property(seed = "13")
  void chunkingChangesNothing(
      @ForAll @Size(max = 8) List<@Chars({'a', 'b'}) @StringLength(max = 6) String> chunks) {
    KeyMask mask = new KeyMask("abab");
    StringBuilder passed = new StringBuilder();
    chunks.forEach(chunk -> passed.append(new String(mask.next(chunk.getBytes(UTF_8)), UTF_8)));
    passed.append(new String(mask.rest(), UTF_8));
    assertThat(passed.toString())
        .isEqualTo(mask.in(String.join("", chunks)))
        .doesNotContain("abab");
  }

  @Test
  void holdsBackOnlyWhatTheKeyCouldStartWith() {
    KeyMask mask = new KeyMask("plum-7741");
    assertThat(mask.next("data: é plum\n\n".getBytes(UTF_8)))
        .asString(UTF_8)
        .isEqualTo("data: é plum\n\n");
    assertThat(mask.next("a plum".getBytes(UTF_8))).asString(UTF_8).isEqualTo("a ");
  }

  @Test
  void masksTheKeyAsJsonAndUrlsSpellIt() {
    assertThat(new KeyMask("a/b+c").in("a/b+c a\\/b+c a%2Fb%2Bc")).matches("[* ]+");
  }
}
