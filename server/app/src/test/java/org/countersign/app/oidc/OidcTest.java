package org.countersign.app.oidc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.network.Company;
import org.countersign.app.network.Squid;
import org.countersign.app.people.ApiTokens;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.Invitations;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.People;
import org.countersign.app.people.PeopleRecord;
import org.countersign.app.people.Roles;
import org.countersign.app.people.Scope;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.request.RequestView;
import org.countersign.core.serving.ServerSettings;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

class OidcTest {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final Caller operator = Services.newPerson(TestDatabase.newOrganisation(), true);
  private final String name = "office-" + UUID.randomUUID().toString().substring(0, 8);
  private Instant now = Instant.now();
  private StandInProvider provider;
  private Oidc oidc;
  private Caller admin;

  @BeforeEach
  void start() throws IOException {
    provider = new StandInProvider(HttpServer.create(LOOPBACK, 0), "http://127.0.0.1");
    oidc = oidc(CompanyNetwork.NONE);
    String link = get(Organisations.class).create(operator, name, "head").invitation().path();
    admin = get(Credentials.class).redeem(link.replaceAll(".*=", "")).orElseThrow();
  }

  @AfterEach
  void stop() {
    provider.close();
  }

  @Test
  void onlyACurrentTokenOfThisIssuerForThisAudienceCounts() throws Exception {
    JWTClaimsSet good = claims("a", "").build();
    SignedJWT withThePublicKeyAsSecret = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), good);
    withThePublicKeyAsSecret.sign(new MACSigner(provider.key.toECPublicKey().getEncoded()));
    String signed = sign(claims("a", ""));
    Map<String, String> bad =
        Map.of(
            "expired", sign(claims("a", "").expirationTime(Date.from(now.minusSeconds(10)))),
            "without expiry", sign(claims("a", "").expirationTime(null)),
            "not yet valid", sign(claims("a", "").notBeforeTime(Date.from(now.plusSeconds(100)))),
            "unsigned", new PlainJWT(good).serialize(),
            "without its signature", signed.substring(0, signed.lastIndexOf('.') + 1),
            "of another key", StandInProvider.sign(claims("a", ""), StandInProvider.newKey()),
            "symmetric", withThePublicKeyAsSecret.serialize(),
            "of another issuer", sign(claims("a", "").issuer(provider.issuer + "/other")),
            "an ID token", sign(claims("a", "").audience("countersign")),
            "garbage", "bnVsbA.b.c");

    assertThat(oidc.holderOf(signed, null).organisation()).isEqualTo(admin.organisation());
    bad.forEach((what, token) ->
        assertThatThrownBy(() -> oidc.holderOf(token, null), what)
            .isInstanceOfSatisfying(
                Refusal.class,
                refusal -> assertThat(refusal.code()).as(what).isEqualTo("not-signed-in")));
  }

  @Test
  void aPersonIsIssuerAndSubjectAndNeverANameOrAnAddress() {
    Caller one = holder(claims("a", "").claim("name", "head").claim("email", "head@example.org"));
    Caller other = holder(claims("b", "").claim("name", "head").claim("email", "head@example.org"));

    assertThat(List.of(admin, one, other)).doesNotHaveDuplicates();
    assertThat(holder(claims("a", "").claim("name", "renamed"))).isEqualTo(one);
    assertThat(get(People.class).me(other).name()).isEqualTo("head (3)");
    assertThat(get(People.class).me(holder(claims("c", "").claim("name", "\u202e"))).name())
        .isEqualTo("Person");
    refuses("oidc-person", () -> get(Invitations.class).link(admin, "head (2)"));
    refuses("oidc-person", () -> get(Credentials.class).replaceToken(one));
    refuses(
        "oidc-person",
        () -> get(Roles.class).set(admin, "head (2)", Set.of(OrganisationRole.ADMIN)));
    TestDatabase.asOwner(
        admin.organisation(),
        "update directory.identity set person_id = ? where person_id = ?",
        one.person(),
        other.person());
    refuses("identity-altered", () -> holder(claims("b", "")));
    get(Invitations.class).disable(admin, "head (2)");
    refuses("no-organisation", () -> holder(claims("a", "/admin")));
  }

  @Test
  void groupsCountAsAListOrAsOneStringAndTheirAbsenceIsTold() {
    Caller listed = holder(claims("a").claim("groups", List.of("auditors")));
    Caller single = holder(claims("b").claim("groups", "auditors"));

    refuses(
        "groups-left-out",
        () ->
            holder(
                claims("a").claim("groups", null).claim("_claim_names", Map.of("groups", "s1"))));

    assertThat(roles(single)).isEqualTo(roles(listed)).containsExactly(OrganisationRole.AUDITOR);
    assertThat(newestRecord())
        .isEqualTo(
            "The identity provider left out the groups of a, who could therefore not sign in.");
  }

  @Test
  void aLostGroupEndsItsRoleAndAnOlderTokenGivesNothingBack() {
    String old = sign(claims("a", "/admin"));
    Caller person = oidc.holderOf(old, null);
    String token =
        get(ApiTokens.class)
            .create(person, new ApiTokens.TokenForm("ci", null, null, null, true))
            .token();
    assertThat(roles(person)).containsExactly(OrganisationRole.ADMIN);

    holder(claims("a", ""));

    assertThat(roles(oidc.holderOf(old, null))).isEmpty();
    assertThat(get(ApiTokens.class).holderOf(token)).isPresent();

    refuses("no-organisation", () -> holder(claims("a")));

    refuses("no-organisation", () -> oidc.holderOf(old, null));
    assertThat(get(ApiTokens.class).holderOf(token)).isEmpty();
  }

  @Test
  void aNamedTokenRestsWhileItsOwnerHasNotSignedInForAMonth() {
    Caller person = holder(claims("a", "/auditor"));
    String token =
        get(ApiTokens.class)
            .create(person, new ApiTokens.TokenForm("ci", null, null, null, true))
            .token();
    TestDatabase.asOwner(
        admin.organisation(),
        "update oidc_person set issued_at = issued_at - interval '31 days' where person_id = ?",
        person.person());

    refuses("sign-in-overdue", () -> get(ApiTokens.class).holderOf(token));
    holder(claims("a", "/auditor"));
    assertThat(get(ApiTokens.class).holderOf(token)).isPresent();
  }

  @Test
  void anotherClientsTokenIsAServicesAndChangesNoRole() {
    refuses("no-organisation", () -> holder(claims("a", "").claim("azp", "pipeline")));
    holder(claims("a", ""));

    Caller service = holder(claims("a", "/admin").claim("azp", "pipeline"));

    assertThat(service.may(Scope.APPROVE)).isFalse();
    assertThat(roles(service)).isEmpty();
  }

  @Test
  void somebodyInTwoOrganisationsNamesOne() {
    UUID second = get(Organisations.class).create(operator, name + "-b", null).organisation().id();
    String token = sign(claims("a", "", "-b/admin"));

    refuses("organisation-needed", () -> oidc.holderOf(token, null));
    refuses("no-organisation", () -> oidc.holderOf(token, "default"));
    assertThat(oidc.holderOf(token, name + "-b").organisation()).isEqualTo(second);
    assertThat(roles(oidc.holderOf(token, name))).isEmpty();
  }

  @Test
  void aGroupAsksForItsTeamRoleAndItsLossTakesItAway(@TempDir Path folder) {
    Caller person = holder(claims("a", "/core/approver"));
    TestTeam team = team(folder);

    holder(claims("a", "/core/approver"));

    assertThat(get(Teams.class).list(person)).isEmpty();
    team.allow(team.first, waiting(team).getFirst());
    holder(claims("a", "/core/approver", "/core/admin"));
    refuses("four-eyes", () -> team.allow(person, waiting(team).getFirst()));

    holder(claims("a", "/core/member"));

    assertThat(get(Teams.class).list(person)).isEmpty();
    assertThat(waiting(team)).hasSize(1);
    team.allow(team.first, waiting(team).getFirst());
    assertThat(get(Roles.class).of(person).in("core")).containsExactly(TeamRole.MEMBER);
    String task = team.submit(TestTeam.BRIEF);
    team.drain(task);
    team.approve(team.first, task);
    team.merged(task);
  }

  @Test
  void losingTheOtherApproverMakesNoTeamOfOneAndTheLastOneStays(@TempDir Path folder) {
    TestTeam team = team(folder);
    holder(claims("a", "/core/approver"));
    team.allow(team.first, waiting(team).getFirst());

    Caller person = holder(claims("a", ""));

    assertThat(get(SecretChanges.class).set(team.first, "core", "KEY", "a-long-value").applied())
        .isFalse();
    holder(claims("a", "/core/approver"));
    team.allow(team.first, waiting(team).getFirst());
    get(Rosters.class)
        .set(team.first, "core", team.first.person().toString(), Set.of(TeamRole.ADMIN));

    holder(claims("a", ""));

    assertThat(get(Roles.class).of(person).in("core")).containsExactly(TeamRole.APPROVER);
    assertThat(newestRecord()).startsWith("The roster of core could not follow the groups of a.");
  }

  @Test
  void aSessionLastsWhileTheProviderVouchesForIt() {
    Oidc.Attempt attempt = oidc.begin();
    answerWith(claims("a", "/auditor").claim("nonce", oidc.begin().nonce()));
    refuses("not-signed-in", () -> oidc.finish(attempt, "code", null));
    answerWith(claims("a", "/auditor").claim("nonce", attempt.nonce()));
    OidcSession session = oidc.finish(attempt, "code", null).session();
    assertThat(provider.posted).contains("code_verifier=" + attempt.verifier());

    now = now.plusSeconds(61);
    answerWith(claims("a", ""));
    OidcSession renewed = oidc.renewed(session);

    assertThat(roles(renewed.caller())).isEmpty();
    now = now.plusSeconds(61);
    answerWith(claims("b", ""));
    refuses("not-signed-in", () -> oidc.renewed(renewed));
    provider.tokens = null;
    refuses("not-signed-in", () -> oidc.renewed(renewed));
    provider.down = true;
    assertThat(oidc.renewed(renewed).caller()).isEqualTo(session.caller());
    now = now.plusSeconds(300);
    refuses("identity-provider-down", () -> oidc.renewed(renewed));
    refuses("identity-provider-down", () -> oidc.signInUrl(attempt));
    refuses(
        "identity-provider-down",
        () -> oidc(CompanyNetwork.NONE).holderOf(sign(claims("a", "")), null));
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "COUNTERSIGN_TEST_ALL", matches = "1")
  void callsGoThroughTheCompanysProxyAndTrustItsAuthority(@TempDir Path folder) throws Exception {
    try (Company company = new Company(folder)) {
      HttpsServer tls = HttpsServer.create(LOOPBACK, 0);
      tls.setHttpsConfigurator(new HttpsConfigurator(company.serving));
      provider.close();
      provider = new StandInProvider(tls, "https://" + Squid.HOST);
      Oidc.Attempt attempt = oidc.begin();
      answerWith(claims("a", "").claim("nonce", attempt.nonce()));
      Oidc distrustful = oidc(company.network(Squid.PASSWORD, ""));

      assertThat(oidc(company.network()).finish(attempt, "code", null).organisations())
          .containsExactly(name);
      refuses("identity-provider-down", () -> distrustful.signInUrl(attempt));
    }
  }

  private Oidc oidc(CompanyNetwork network) {
    String settings =
        "public_url=https://tools.example.org\noidc_issuer=%s\noidc_client_secret=plum\noidc_group=auditors -> %s/auditor"
            .formatted(provider.issuer, name);
    InstantSource time = () -> now;
    return new Oidc(
        ServerSettings.parse(settings, "server.conf"),
        new Uplink(network, _ -> List.of()),
        get(Identities.class),
        time.withZone(ZoneOffset.UTC));
  }

  /** Each is a second newer than the last. A seat is what follows the organisation's name. */
  private JWTClaimsSet.Builder claims(String subject, String... seats) {
    now = now.plusSeconds(1);
    return new JWTClaimsSet.Builder()
        .issuer(provider.issuer)
        .subject(subject)
        .audience("countersign-api")
        .issueTime(Date.from(now))
        .expirationTime(Date.from(now.plusSeconds(300)))
        .claim("azp", "countersign-cli")
        .claim("preferred_username", subject)
        .claim("groups", Stream.of(seats).map(seat -> "/countersign/" + name + seat).toList());
  }

  private String sign(JWTClaimsSet.Builder claims) {
    return StandInProvider.sign(claims, provider.key);
  }

  private Caller holder(JWTClaimsSet.Builder claims) {
    return oidc.holderOf(sign(claims), null);
  }

  private void answerWith(JWTClaimsSet.Builder claims) {
    provider.tokens =
        Map.of(
            "id_token",
            sign(claims.audience("countersign").claim("azp", "countersign")),
            "refresh_token",
            "again");
  }

  private TestTeam team(Path folder) {
    TestTeam team = new TestTeam(folder, "core", Services.newPerson(admin.organisation(), true));
    team.apply();
    return team;
  }

  private static List<String> waiting(TestTeam team) {
    return get(Requests.class).list(team.first, team.name, null, true, 10).requests().stream()
        .map(RequestView::id)
        .toList();
  }

  private static Set<OrganisationRole> roles(Caller person) {
    return get(Roles.class).of(person).roles();
  }

  private String newestRecord() {
    return get(PeopleRecord.class).read(admin, null, 1).lines().getFirst().text();
  }
}
