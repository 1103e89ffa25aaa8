package org.countersign.images;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleTest {
  @TempDir Path folder;

  @Test
  void itIsWholeAndItsSumsHold() throws IOException {
    SmallCheckout checkout = new SmallCheckout(folder);
    String digest = checkout.bot().out().split("[@ ]", -1)[1];
    checkout.write(
        "helm/countersign/Chart.yaml", "apiVersion: v2\nname: countersign\nversion: 4.5.6\n");
    checkout.write("helm/countersign/templates/server.yaml", "kind: Deployment\n");
    checkout.write("helm/countersign/templates/.server.yaml.swp", "");
    checkout.write("helm/countersign/ci/values.yaml", "");
    Path chart = new Chart(folder.resolve("helm/countersign")).packageInto(folder);
    Path file = folder.resolve("new/bundle.tar");
    new Bundle(
            "1.2.3",
            chart,
            List.of(new Builder.Built(Image.BOT, "localhost/bot:1", digest, checkout.archive())))
        .write(file);

    Path bundle = checkout.unpacked(file).resolve("countersign-1.2.3");
    List<String> check = List.of("sha256sum", "--check", "--strict", "SHA256SUMS");
    assertThat(Programs.run(bundle, check).lines())
        .containsExactly("README.md: OK", "countersign-4.5.6.tgz: OK", "images/bot.tar: OK");
    assertThat(Programs.run(folder, List.of("tar", "-tf", file)).lines()).hasSize(4);
    assertThat(bundle.resolve("images/bot.tar")).hasSameBinaryContentAs(checkout.archive());
    assertThat(bundle.resolve("README.md"))
        .content()
        .contains(digest, "countersign-4.5.6.tgz")
        .doesNotContain("{");
    assertThat(Programs.run(bundle, List.of("tar", "-tzf", "countersign-4.5.6.tgz")).lines())
        .containsExactly("countersign/Chart.yaml", "countersign/templates/server.yaml");

    Files.writeString(bundle.resolve("images/bot.tar"), "x", StandardOpenOption.APPEND);
    assertThatThrownBy(() -> Programs.run(bundle, check))
        .hasMessageContaining("images/bot.tar: FAILED");
  }
}
