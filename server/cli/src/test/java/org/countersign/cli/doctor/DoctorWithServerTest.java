package org.countersign.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.countersign.cli.Cli;
import org.countersign.cli.ServedTest;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Examination;
import org.junit.jupiter.api.Test;

class DoctorWithServerTest extends ServedTest {
  /** Scripts rely on the exit status, also after an upgrade has outdated the manifest. */
  @Test
  void theServerIsExaminedOnlyIfAskedFor() {
    Check outdated = Check.fail("integrity", "Parts differ.", "Record a manifest.");
    server
        .on("GET /doctor", new Examination.Subjects(List.of("integrity")))
        .on("POST /doctor", new Examination("integrity", true, List.of(outdated)));
    // Without programs, no trial sandbox is started.
    cli.environment.put("PATH", cli.folder.toString());

    assertThat(cli.run("doctor").err()).contains("doctor --all");
    assertThat(cli.run("doctor", "--json").out()).contains("checks").doesNotContain("integrity");
    assertThat(server.bodiesOf("POST /doctor")).isEmpty();

    Cli.Result all = cli.run("doctor", "--all");
    assertThat(all.status()).isEqualTo(1);
    assertThat(all.out()).contains("Parts differ.");
  }
}
