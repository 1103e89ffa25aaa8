package org.countersign.acceptance.replica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.cli.Main;
import org.countersign.core.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What {@code cluster keys} prints is what a server reads. */
public class SharedKeysTest {
  private static final byte[] SECRET = {1, 2, 3};

  @TempDir Path folder;

  /** Lays the Secrets out as a kubelet does: links to files in a hidden folder. */
  public static Home mount(Path root, JsonNode... secrets) throws IOException {
    Home home = new Home(root);
    Path data = Files.createDirectories(home.wrappingKeys().resolve("..data"));
    for (JsonNode secret : secrets) {
      for (Map.Entry<String, JsonNode> key : secret.path("data").properties()) {
        Path file =
            Files.write(
                data.resolve(key.getKey()), Base64.getDecoder().decode(key.getValue().asString()));
        Files.createSymbolicLink(data.resolveSibling(key.getKey()), file);
      }
    }
    return home;
  }

  static Ran cli(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exit =
        Main.run(
            List.of(arguments),
            Map.of(),
            Installation.CHECKOUT,
            InputStream.nullInputStream(),
            out,
            err);
    return new Ran(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Test
  void thereIsAKeyForEachPurposeAndTheGatewayGetsTheProvidersAlone() throws IOException {
    JsonNode secrets = cli("cluster", "keys", "--namespace", "bots").exits(0).json().path("items");
    assertThat(secrets)
        .map(secret ->
            secret.at("/metadata/namespace").asString()
                + "/"
                + secret.at("/metadata/name").asString())
        .containsExactly("bots/countersign-provider-keys", "bots/countersign-keys");
    assertThat(secrets.at("/0/data").propertyNames())
        .singleElement()
        .asString()
        .startsWith("provider.");
    WrappingKeys keys = new WrappingKeys(mount(folder, secrets.get(0), secrets.get(1)));
    for (KeyPurpose purpose : KeyPurpose.values()) {
      assertThat(keys.unwrap(purpose, keys.wrap(purpose, SECRET, ""), "")).isEqualTo(SECRET);
    }
    assertThat(cli("cluster", "keys").json().at("/items/0/data").values())
        .doesNotContainAnyElementsOf(secrets.at("/0/data").values());
  }

  @Test
  void aHomesKeysMoveIntoTheCluster() throws IOException {
    Path old = folder.resolve("old");
    String[] command = {"cluster", "keys", "--from-home", "--home", old.toString()};
    assertThat(cli(command).exits(2).err()).contains("holds no keys");
    Wrapped wrapped = new WrappingKeys(new Home(old)).wrap(KeyPurpose.GIT, SECRET, "");

    JsonNode secrets = cli(command).exits(0).json().path("items");
    WrappingKeys keys =
        new WrappingKeys(mount(folder.resolve("pod"), secrets.get(0), secrets.get(1)));
    assertThat(keys.unwrap(KeyPurpose.GIT, wrapped, "")).isEqualTo(SECRET);
    assertThat(secrets.at("/1/data")).hasSize(KeyPurpose.values().length - 1);
  }

  @Test
  void aNamespaceThatCannotBeIsRefused() {
    assertThat(cli("cluster", "keys", "--namespace", "A b").exits(2).out()).isEmpty();
  }
}
