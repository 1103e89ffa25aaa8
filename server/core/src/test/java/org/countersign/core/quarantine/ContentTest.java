package org.countersign.core.quarantine;

import static org.assertj.core.api.Assertions.assertThat;

import org.countersign.core.envelope.Body;
import org.junit.jupiter.api.Test;

class ContentTest {
  @Test
  void whatHasNoShapeIsSpeltOut() {
    assertThat(
            Content.shown("a\u200bb\u202ec\u3164d\ufe01e\u00adf\ue000g\udb40\udc41h\ri\r\n\tj é 語"))
        .isEqualTo("a\\u200bb\\u202ec\\u3164d\\ufe01e\\xadf\\ue000g\\U000e0041h\\ri\n\tj é 語");
  }

  @Test
  void everyMemberIsScannedAndTheMainTextComesFirst() {
    Content brief = Content.of(new Body.Brief("T-4", "Paths: **\nObjective: Stir.", "app", null));

    assertThat(brief.whole()).isEqualTo("Paths: **\nObjective: Stir.\nT-4\napp");
    assertThat(brief.subject()).isEqualTo("Stir.");
  }
}
