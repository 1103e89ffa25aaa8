package org.countersign.core.egress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.Home;
import org.countersign.core.serving.ServerSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretFileTest {
  private static final Home HOME = new Home(Path.of("/home"));
  private static final String NETWORK =
      "proxy=http://proxy.test:3128\nproxy_user=bots\nproxy_password_file=secret\n";
  private static final String SERVER =
      "public_url=https://a.test\noidc_issuer=https://id.test\noidc_client_secret_file=/home/secret\n";

  @Test
  void theSecretIsTheFilesOneLine() {
    CompanyNetwork.Disk disk =
        disk(Map.of("network.conf", NETWORK, "server.conf", SERVER, "secret", "'a #b\r\n"));
    assertThat(CompanyNetwork.of(HOME, disk).proxy().urlWithPassword()).contains(":%27a%20%23b@");
    assertThat(ServerSettings.of(HOME, disk).oidc().clientSecret()).isEqualTo("'a #b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \n", "hunter2\nno_proxy=*"})
  void anythingElseIsRefusedAndNotQuoted(String secret) {
    CompanyNetwork.Disk disk = disk(Map.of("network.conf", NETWORK, "secret", secret));
    assertThatThrownBy(() -> CompanyNetwork.of(HOME, disk))
        .hasMessageContaining("has several lines")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aMissingFileAndASecondSecretAreRefused() {
    assertThatThrownBy(() -> ServerSettings.of(HOME, disk(Map.of("server.conf", SERVER))))
        .hasMessageContaining("/home/secret cannot be read");
    CompanyNetwork.Disk twice =
        disk(Map.of("server.conf", "oidc_client_secret=a\n" + SERVER, "secret", "b"));
    assertThatThrownBy(() -> ServerSettings.of(HOME, twice)).hasMessageContaining("is set twice");
  }

  private static CompanyNetwork.Disk disk(Map<String, String> files) {
    return file ->
        Optional.ofNullable(files.get(HOME.root().relativize(file).toString()))
            .orElseThrow(() -> new NoSuchFileException(file.toString()))
            .getBytes(UTF_8);
  }
}
