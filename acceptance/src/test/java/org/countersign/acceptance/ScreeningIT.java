package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import org.countersign.app.language.Languages;
import org.countersign.core.Json;
import org.countersign.core.language.Language;
import org.junit.jupiter.api.Test;

/** What the server turns away before it looks at who asks. */
class ScreeningIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Installation installation = Installation.shared();

  @Test
  void aPostFromAnotherSiteIsRefusedAndSpendsNoLink() throws Exception {
    String link = installation.cli("console", "--json").exits(0).json().path("url").asString();
    String bearer = "Bearer " + Files.readString(installation.home().token()).strip();

    for (List<String> from :
        List.of(
            List.of("Sec-Fetch-Site", "cross-site"),
            List.of("Sec-Fetch-Site", "same-site"),
            List.of("Origin", "https://other.example"),
            List.of("Origin", "null"))) {
      for (String url : List.of(link, installation.url() + "/?v-r=uidl")) {
        assertThat(post(url, from.getFirst(), from.getLast()).statusCode())
            .as("%s", from)
            .isEqualTo(403);
      }
      assertThat(
              post(
                      installation.url() + "/api/v1/sign-in-links",
                      from.getFirst(),
                      from.getLast(),
                      "Authorization",
                      bearer)
                  .body())
          .contains("\"code\":\"cross-site\"");
    }
    assertThat(post(link, "Origin", installation.url()).statusCode()).isEqualTo(303);
  }

  @Test
  void aLargeRequestIsRefusedBeforeItIsSent() throws IOException {
    URI server = URI.create(installation.url());
    for (String path : List.of("/?v-r=uidl", "/sign-in", "/api/v1/teams")) {
      try (Socket socket = new Socket(server.getHost(), server.getPort())) {
        socket.setSoTimeout(20_000);
        socket
            .getOutputStream()
            .write(
                "POST %s HTTP/1.1\r\nHost: here\r\nContent-Length: 5000000\r\n\r\n"
                    .formatted(path)
                    .getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
            .isEqualTo("HTTP/1.1 413");
      }
    }
  }

  @Test
  void aBodyOfNoStatedLengthIsHeldToTheLimit() throws Exception {
    HttpResponse<String> answer =
        HTTP.send(
            HttpRequest.newBuilder(URI.create(installation.url() + "/api/v1/teams"))
                .header(
                    "Authorization",
                    "Bearer " + Files.readString(installation.home().token()).strip())
                .header("Content-Type", "application/json")
                .POST(
                    HttpRequest.BodyPublishers.ofInputStream(
                        () -> new ByteArrayInputStream(new byte[(2 << 20) + 1])))
                .build(),
            HttpResponse.BodyHandlers.ofString());

    assertThat(answer.statusCode()).isEqualTo(413);
    assertThat(answer.body()).contains("request-too-large", "larger than 2 MiB");
  }

  @Test
  void refusalsAndTheSignInPageAreInTheLanguageThatIsAskedFor() throws Exception {
    String api = installation.url() + "/api/v1/teams";
    String[] french = {"Accept-Language", "rm, fr-CH;q=0.9, de;q=0.5"};

    HttpResponse<String> unknown = post(api, french);
    HttpResponse<String> screened = post(api, french[0], french[1], "Origin", "null");
    HttpResponse<String> unreadable = post(api, "Accept-Language", ";q=x,,");

    assertThat(List.of(unknown, screened, unreadable))
        .extracting(answer -> answer.headers().firstValue("Content-Language").orElse(""))
        .containsExactly("fr", "fr", "en");
    assertThat(Json.MAPPER.readTree(unknown.body()).path("reason").asString())
        .isEqualTo(Languages.of(Language.FR).retell("The request has no valid token."));
    assertThat(post(installation.url() + "/sign-in", french).body())
        .contains(
            "<html lang=\"fr\">",
            Languages.of(Language.FR).say("This link no longer works").split("'", 2)[0]);
    assertThat(
            post(
                    installation.url() + "/sign-in",
                    french[0],
                    french[1],
                    "Cookie",
                    "countersign-language=it")
                .body())
        .contains("<html lang=\"it\">");
  }

  @Test
  void withoutAnIdentityProviderLoginSaysSo() {
    assertThat(installation.cli("login", "--server", installation.url(), "--json").exits(2).code())
        .isEqualTo("oidc-off");
  }

  private static HttpResponse<String> post(String url, String... headers) throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(url))
            .headers(headers)
            .POST(HttpRequest.BodyPublishers.noBody())
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
