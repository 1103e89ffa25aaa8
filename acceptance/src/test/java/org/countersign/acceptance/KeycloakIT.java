package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.Cookie;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.countersign.core.Json;
import org.countersign.core.serving.Form;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Real Keycloak and the server, each behind a TLS proxy, and the server under a sub-path. */
@Slow
class KeycloakIT {
  private static final String SUB_PATH = "/tools/countersign";
  private static final int TOKEN_SECONDS = 8;

  private static Installation installation;
  private static TlsProxy front;
  private static TlsProxy keycloakFront;
  private static RealKeycloak keycloak;
  private static String url;

  @RegisterExtension
  static final Chromium CHROMIUM = new Chromium(() -> installation, () -> "https://127.0.0.1:");

  @BeforeAll
  static void start() throws IOException {
    installation = new Installation();
    Path folder = installation.folder();
    shell(
            """
            openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test \\
              -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.pem
            "$JDK/bin/keytool" -importcert -noprompt -file tls.pem -keystore trust.jks -storetype JKS -storepass changeit
            mkdir home
            echo ca_bundle=../tls.pem > home/network.conf
            printf 'listen=127.0.0.2\\ninvitations=off\\n' > home/server.conf
            """)
        .exits(0);
    front = new TlsProxy(folder);
    keycloakFront = new TlsProxy(folder);
    url = front.url() + SUB_PATH;
    keycloak = new RealKeycloak(folder, keycloakFront.url());
    keycloakFront.forwardTo(keycloak.address);
    keycloak.awaitServing();
    setUp(RealKeycloak.PASSWORD).exits(0);
    keycloak.admin(
        "PUT", "", Map.of("accessTokenLifespan", TOKEN_SECONDS, "oauth2DevicePollingInterval", 1));
    installation.up();
    front.forwardTo(URI.create(installation.url()).getAuthority());
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : Arrays.asList(front, keycloakFront, keycloak, installation)) {
      if (part != null) {
        part.close();
      }
    }
  }

  @Test
  void theSetupCanBeRepeatedAndTheServerListensWhereItWasTold() throws IOException {
    String before = Files.readString(installation.home().serverSettings());

    setUp(RealKeycloak.PASSWORD).exits(0);

    assertThat(setUp("wrong").exits(1).err()).contains("Keycloak refused admin");
    assertThat(installation.home().serverSettings()).hasContent(before);
    assertThat(installation.url()).matches("http://127\\.0\\.0\\.2:\\d+" + SUB_PATH);
    assertThat(installation.cli("people", "invite", "friend", "--json").exits(1).code())
        .isEqualTo("invitations-off");
  }

  @Test
  void aDeepLinkSurvivesSignInAndSignOutEndsBothSessions() {
    keycloak.addUser("operator", "operator");
    Visitor operator = new Visitor(CHROMIUM.newPage());
    operator.page().navigate(url + "/organisations?from=mail");
    assertThat(operator.page().url())
        .contains(
            "code_challenge_method=S256", "redirect_uri=" + Form.encode(url + "/sign-in/callback"));

    typePassword(operator, "operator");

    assertThat(operator.find("h1")).hasText("Organisations");
    assertThat(operator.page()).hasURL(url + "/organisations?from=mail");
    Cookie session = operator.page().context().cookies(url + "/").getFirst();
    assertThat(List.of(session.secure, session.httpOnly, session.path))
        .containsExactly(true, true, SUB_PATH);
    operator.page().navigate(url);
    assertThat(operator.page()).hasURL(url + "/");
    operator.press("Sign out");
    assertThat(operator.find("h1")).hasText("Sign in to Countersign");
    operator.follow("Sign in");
    assertThat(operator.find("#password")).isVisible();
  }

  @Test
  void fromNoOrganisationToEvidenceInTheBrowserAlone(@TempDir Path folder) {
    SampleTeam team = new SampleTeam(installation);
    String seats = "revenue/" + team.name;
    setUp(
            RealKeycloak.PASSWORD,
            "--group revenue/admin --group revenue/auditor --group %1$s/member --group %1$s/approver"
                .formatted(seats))
        .exits(0);
    keycloak.addUser("founder", "operator", "revenue/admin");
    keycloak.addUser("member", seats + "/member");
    keycloak.addUser("approver", seats + "/approver");
    String auditorId = keycloak.addUser("auditor", "revenue/auditor", "revenue");

    Visitor founder = signIn("founder", "/organisations");
    founder.press("New organisation").fill("Name", "revenue").confirm("Make the organisation");
    founder
        .press("Permits: revenue")
        .press("Add a permit")
        .fill("Service or folder", team.remote().toString())
        .confirm("Permit");
    founder = signIn("founder", "/").follow("revenue").follow("Set up a team");
    new Wizard(founder).make(team);

    Visitor member = signIn("member", "/");
    Visitor approver = signIn("approver", "/inbox");
    assertThat(member.find(".empty")).containsText("You are in no team yet");
    for (String person : List.of("member account", "approver account")) {
      founder.openFromInbox(person).press("Approve").confirm("Approve the request");
    }
    member.page().reload();
    member
        .follow("New brief")
        .fill("Objective", "Write a note.")
        .fill("Paths", "docs/**")
        .press("Submit brief");
    approver.openFromInbox("Write a note.");
    String head =
        approver
            .find("vaadin-button:has-text('Approve and merge')")
            .innerText()
            .replaceAll(".* ", "");
    approver.press("Approve and merge " + head).confirm("Approve " + head);

    Visitor auditor = signIn("auditor", "/teams/" + team.name + "/tasks/T-1");
    Path evidence = auditor.download("Download evidence", folder);
    Path key = auditor.download("Download the team's key", folder);
    installation.cli("verify", evidence.toString(), "--key", key.toString()).exits(0);

    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("more");
    assertThat(auditor.find("nav")).containsText("Read-only");
    assertThat(auditor.button("Halt")).hasCount(0);
    auditor.page().navigate(url + "/teams/" + team.name + "/new");
    auditor.fill("Objective", "Write more.").fill("Paths", "docs/**").press("Submit brief");
    assertThat(auditor.find("main")).containsText("This needs");
    auditor.follow("Board");

    keycloak.leave(auditorId, "revenue/auditor");

    assertThat(auditor.find(".empty")).containsText("There is no team named");
    keycloak.admin("POST", "/users/" + auditorId + "/logout", null);
    assertThat(auditor.find("#password")).isVisible();
  }

  @Test
  void theCommandLineSignsInByDeviceAndRenewsItsToken() throws Exception {
    keycloak.addUser("terminal", "default/auditor");
    Path said = installation.folder().resolve("login.err");
    CompletableFuture<Ran> login =
        CompletableFuture.supplyAsync(() -> remote("login 2> login.err"));
    Installation.await("the code", () -> text(said).contains("Your code is") || login.isDone());
    Visitor browser = new Visitor(CHROMIUM.newPage());
    browser.page().navigate(text(said).replaceAll("(?s).*(https://\\S+).*", "$1"));
    typePassword(browser, "terminal").press("Yes");

    assertThat(login.get().exits(0).out()).contains("signed in as terminal account, in default");
    JsonNode saved = Json.MAPPER.readTree(shell("cat config/countersign/logins/*.json").out());
    String token = saved.path("access_token").asString();
    String unsigned = "eyJhbGciOiJub25lIn0." + token.split("\\.", -1)[1] + ".";
    assertThat(status(token)).isEqualTo(200);
    assertThat(status(unsigned)).isEqualTo(401);
    assertThat(
            status(
                Json.MAPPER.readTree(keycloak.adminToken().body()).path("access_token").asString()))
        .isEqualTo(401);
    assertThat(shell("stat -c %a config/countersign/logins/*.json").out()).isEqualTo("600\n");
    Installation.await("the token's expiry", () -> status(token) == 401);
    assertThat(remote("people list").exits(0).out())
        .containsPattern("terminal account +active, auditor");
    assertThat(remote("logout --json").exits(0).json().path("revoked").asBoolean()).isTrue();
    assertThat(remote("people list --json").exits(2).code()).isEqualTo("no-token");
  }

  @Test
  void groupsChooseTheOrganisation() {
    installation.cli("organisation", "create", "tax-office").exits(0);
    setUp(RealKeycloak.PASSWORD, "--group tax-office/admin").exits(0);
    keycloak.addUser("both", "tax-office/admin", "default");
    keycloak.addUser("outsider");

    Visitor both = signIn("both", "/people");
    both.follow("tax-office");

    assertThat(both.panel("Everybody").locator(".strong")).hasText("both account");
    assertThat(signIn("outsider", "/").find("main"))
        .containsText("None of your groups lets you into an organisation");
    assertThat(CHROMIUM.takeFault("status of 403")).isTrue();
  }

  @Test
  void anAnswerThatThisBrowserDidNotAskForSignsNobodyIn() {
    keycloak.addUser("lurer", "default");
    Visitor lurer = new Visitor(CHROMIUM.newPage());
    lurer.page().navigate(url + "/");
    String atKeycloak = lurer.page().url();
    Visitor other = new Visitor(CHROMIUM.newPage());

    other.page().navigate(atKeycloak);
    typePassword(other, "lurer");

    assertThat(other.find("h1")).hasText("This sign-in has expired");
  }

  @Test
  void aProviderThatIsDownGetsAPageThatSaysSo() throws IOException {
    Visitor visitor = new Visitor(CHROMIUM.newPage());
    keycloakFront.close();
    try {
      assertThat(visitor.page().navigate(url + "/inbox").status()).isEqualTo(503);
      assertThat(visitor.find("main")).containsText("The identity provider does not answer");
      installation.cli("people", "list").exits(0);
    } finally {
      keycloakFront.open();
    }
    assertThat(visitor.follow("Try again").find("#password")).isVisible();
    assertThat(CHROMIUM.takeFault("status of 503")).isTrue();
  }

  private static Visitor signIn(String user, String path) {
    Visitor visitor = new Visitor(CHROMIUM.newPage());
    visitor.page().navigate(url + path);
    typePassword(visitor, user).page().waitForURL(address -> address.startsWith(url));
    return visitor;
  }

  private static Visitor typePassword(Visitor visitor, String user) {
    visitor.find("#username").fill(user);
    visitor.find("#password").fill(RealKeycloak.PASSWORD);
    visitor.find("#kc-login").click();
    return visitor;
  }

  private static int status(String token) {
    return installation.http("GET", "/api/v1/me", "", "Bearer " + token).statusCode();
  }

  private static Ran setUp(String password, String... more) {
    return shell(
        "echo %s | \"$PROGRAM\" keycloak setup --home home --url %s --public-url %s %s"
            .formatted(password, keycloakFront.url(), url, String.join(" ", more)));
  }

  /** As on a machine that trusts the proxies' certificate, and cannot read the home. */
  private static Ran remote(String command) {
    return shell(
        "XDG_CONFIG_HOME=$PWD/config JAVA_TOOL_OPTIONS=-Djavax.net.ssl.trustStore=trust.jks \"$PROGRAM\" --server %s %s"
            .formatted(url, command));
  }

  private static Ran shell(String script) {
    return Ran.program(
        installation.folder(),
        Map.of(
            "PROGRAM",
            Installation.CHECKOUT.resolve("countersign").toString(),
            "JDK",
            System.getProperty("java.home")),
        List.of("sh", "-ec", script));
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException notYet) {
      return "";
    }
  }
}
