package org.countersign.images;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.tools.jib.api.ImageReference;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;

class NamesTest {
  @Property(seed = "6", tries = 2000)
  void aNameKeepsItsRegistryOrIsRefused(
      @ForAll @Chars({'a', 'B', '1', '.', ':', '/', '@', '-'}) @StringLength(max = 9) String text) {
    try {
      ImageReference name = Names.tagged(text, "9");
      assertThat(name.getRegistry() + "/" + name.getRepository() + ":" + name.getQualifier())
          .isIn(text, text + ":9");
    } catch (Refusal refusal) {
      assertThat(refusal.code()).isEqualTo("bad-image-name");
    }
  }

  @Test
  void aPortIsNoTag() {
    assertThat(Names.tagged("localhost:5000/bot", "9")).hasToString("localhost:5000/bot:9");
    assertThat(Names.tagged("localhost:5000/bot:2", "9")).hasToString("localhost:5000/bot:2");
  }
}
