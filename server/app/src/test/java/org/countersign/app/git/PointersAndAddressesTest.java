package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Sha256;
import org.eclipse.jgit.transport.URIish;

class PointersAndAddressesTest {
  @Property(seed = "20260104", tries = 50)
  void aPointerReadsBackWithAnyLineEnds(@ForAll byte[] content, @ForAll boolean crlf)
      throws IOException {
    LfsPointer pointer =
        LfsPointer.of(new ByteArrayInputStream(content), OutputStream.nullOutputStream());
    String text = new String(pointer.text(), UTF_8).replace("\n", crlf ? "\r\n" : "\n");

    assertThat(LfsPointer.parse(text.getBytes(UTF_8)))
        .isEqualTo(new LfsPointer(Sha256.hex(content), content.length));
    assertThat(LfsPointer.parse(("For example:\n" + text).getBytes(UTF_8))).isNull();
  }

  /** Judged by the transport's own reading of the url, which is what decides where it connects. */
  @Property(seed = "20260105", tries = 500)
  void noUrlTakesTheCredentialToAnotherHost(@ForAll("urls") String url) throws URISyntaxException {
    for (String own :
        List.of(
            "https://forge.test/a/app", "git@forge.test:app", "ssh://git@forge.test:2222/app")) {
      Address here = Address.of(own).orElseThrow();
      Address there = here.resolve(url).filter(here::isSameForge).orElse(here);

      assertThat(new URIish(here.withPathOf(there).url()))
          .extracting(URIish::getScheme, URIish::getUser, URIish::getHost, URIish::getPort)
          .containsExactly(
              new URIish(own).getScheme(),
              new URIish(own).getUser(),
              "forge.test",
              new URIish(own).getPort());
    }
  }

  @Provide
  Arbitrary<String> urls() {
    return Arbitraries.of("../", "./", "https://forge.test/", "ssh://forge.test/", "forge.test:")
        .flatMap(start ->
            Arbitraries.of("../", "/", "other.test", "@", ":", "8443", "lib")
                .list()
                .ofMaxSize(6)
                .map(parts -> start + String.join("", parts)));
  }
}
