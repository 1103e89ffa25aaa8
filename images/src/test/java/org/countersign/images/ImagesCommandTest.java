package org.countersign.images;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ImagesCommandTest {
  @TempDir Path folder;

  @Test
  void aTeamsImageGetsTheInitAndAUserInBothLayouts() throws IOException {
    SmallCheckout checkout = new SmallCheckout(folder);
    SmallCheckout.Ran ran = checkout.bot("--name", "registry.example.org/payments/bot");

    assertThat(ran.exit()).as(ran.err()).isZero();
    Path image = checkout.unpacked(checkout.archive());
    String digest = json(image.resolve("index.json")).at("/manifests/0/digest").asString();
    assertThat(ran.out())
        .isEqualTo("registry.example.org/payments/bot:1.2.3@%s %s%n", digest, checkout.archive());
    JsonNode docker = json(image.resolve("manifest.json")).get(0);
    assertThat(docker.at("/RepoTags/0").asString())
        .isEqualTo("registry.example.org/payments/bot:1.2.3");
    JsonNode settings = json(image.resolve(docker.get("Config").asString())).get("config");
    assertThat(settings.get("User").asString()).isEqualTo("65532:65532");
    assertThat(settings.get("Env")).singleElement().asString().contains("PATH=");
    assertThat(docker.get("Layers")).hasSize(2);
    assertThat(Programs.run(image, List.of("tar", "-tf", docker.at("/Layers/0").asString())))
        .isEqualTo("theirs\n");
    assertThat(Programs.run(image, List.of("tar", "-tvf", docker.at("/Layers/1").asString())))
        .containsPattern("-rwxr-xr-x 0/0 .* countersign/init\n");
  }

  @Test
  void anImageIsBuiltAgainOnlyWhenSomethingChanged() throws IOException {
    SmallCheckout checkout = new SmallCheckout(folder);
    String first = checkout.bot().out();
    assertThat(first).startsWith("localhost/countersign/bot:1.2.3@sha256:");
    assertThat(checkout.bot()).isEqualTo(new SmallCheckout.Ran(0, first, ""));

    Files.writeString(checkout.archive(), "damaged");
    assertThat(checkout.bot().out()).isEqualTo(first);
    assertThat(checkout.unpacked(checkout.archive()).resolve("index.json")).exists();

    Files.writeString(checkout.source, "int main(void) { return 1; }\n");
    String second = checkout.bot().out();
    assertThat(second).isNotEmpty().isNotEqualTo(first);

    Files.copy(checkout.archive(), checkout.base, StandardCopyOption.REPLACE_EXISTING);
    assertThat(checkout.bot().out()).isNotEmpty().isNotEqualTo(second);
    assertThat(checkout.bot("--registry", "localhost/other/").out())
        .startsWith("localhost/other/bot:1.2.3@");
    assertThat(checkout.unpacked(checkout.archive()).resolve("index.json"))
        .content()
        .contains("localhost/other/bot");
  }

  @Test
  void aFailedBuildSaysWhyAndLeavesNoArchive() throws IOException {
    SmallCheckout checkout = new SmallCheckout(folder);
    SmallCheckout.Ran ran = checkout.bot("--base", folder.resolve("layer.tar.gz").toString());
    assertThat(ran.exit()).isEqualTo(3);
    assertThat(ran.err()).contains("could not be made", "Check --base");

    Files.writeString(checkout.source, "int main(void) { int spare; }\n");
    assertThat(checkout.bot().err()).contains("This failed: gcc", "spare");
    assertThat(checkout.archive()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          images console | console
          images --push | Give --registry or --name
          images --push --registry localhost:1/a --out b | leave --out out
          images --name localhost/a | one image
          images bot --name localhost/a --registry localhost/b | leave --registry out
          images bot --name localhost/a@sha256:0000000000000000000000000000000000000000000000000000000000000000 | names a digest
          images --registry localhost/Upper | not the full name
          images --registry payments | not the full name
          images --base missing.tar | There is no file
          images bot --without command | holds no harness
          bundle --out / | is not a file
          """)
  void aWrongCallIsRefusedBeforeAnythingIsBuilt(String call, String said) {
    SmallCheckout.Ran ran = SmallCheckout.run(folder, List.of(call.split(" ")));
    assertThat(ran.exit()).isEqualTo(2);
    assertThat(ran.err()).contains(said);
    assertThat(folder).isEmptyDirectory();
  }

  private static JsonNode json(Path file) throws IOException {
    return Json.MAPPER.readTree(Files.readString(file));
  }
}
