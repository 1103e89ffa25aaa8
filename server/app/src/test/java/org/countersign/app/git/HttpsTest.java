package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.refusalOf;
import static org.countersign.app.git.Fixture.sh;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
  private static final String TOKEN = "tok-3f9a+c1/7e";
  private static SSLContext tls;
  private static CompanyNetwork trust;

  @TempDir Path dir;
  private GitHttpServer server;

  @BeforeAll
  static void makeCertificate(@TempDir Path keys) throws Exception {
    sh(
        keys,
        System.getProperty("java.home")
            + "/bin/keytool -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1,dns:git.test -keystore store -storepass changeit");
    KeyStore store = KeyStore.getInstance(keys.resolve("store").toFile(), "changeit".toCharArray());
    KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
    own.init(store, "changeit".toCharArray());
    trust = new CompanyNetwork(null, List.of((X509Certificate) store.getCertificate("mykey")));
    tls = SSLContext.getInstance("TLS");
    tls.init(own.getKeyManagers(), null, null);
  }

  @BeforeEach
  void start() throws IOException {
    sh(
        dir,
        "git init -q -b trunk w; cd w; for i in 1 2; do echo $i > f; git add f; git commit -qm $i; done; git branch main; git clone -q --bare . ../r.git");
    server = new GitHttpServer(dir, TOKEN, tls);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Clone open(String url, String credential) {
    return open(url, credential, trust, 30);
  }

  private Clone open(String url, String credential, CompanyNetwork trusted, int seconds) {
    Surroundings surroundings =
        new Surroundings(dir, new Uplink(trusted), Duration.ofSeconds(seconds), () -> {});
    return new Clones(dir.resolve("cache"), surroundings)
        .open(Fixture.TEAM, "app", new Remote(url, credential, null));
  }

  private Refusal refusalToFetch(Clone opened) {
    try (opened) {
      return refusalOf(() -> opened.fetch(null));
    }
  }

  @Test
  void aNameIsResolvedOnceAndLeadsInsideOnlyWithAPermit() {
    List<String> asked = new ArrayList<>();
    Uplink uplink =
        new Uplink(
            trust,
            name -> {
              asked.add(name);
              return List.of(InetAddress.getLoopbackAddress());
            });
    Clones clones = new Clones(dir.resolve("cache"), uplink);
    String url = server.url().replace("127.0.0.1", "git.test") + "/r.git";

    try (Clone clone = clones.open(Fixture.TEAM, "app", new Remote(url, TOKEN, null, _ -> true))) {
      assertThat(clone.fetch(null).branch()).isEqualTo("trunk");
    }

    assertThat(asked).containsExactly("git.test");
    assertThat(
            refusalToFetch(
                    clones.open(Fixture.TEAM, "app", new Remote(url, TOKEN, null, _ -> false)))
                .code())
        .isEqualTo("not-permitted");
  }

  @Test
  void fetchesAndSwapsWithAToken() {
    try (Clone clone = open(server.url() + "/r.git", TOKEN + "\r\n")) {
      Tip tip = clone.fetch(null);
      CommitId head = Fixture.addFile(clone, tip.commit(), dir.resolve("a"), "a");
      CommitId rival = Fixture.addFile(clone, tip.commit(), dir.resolve("b"), "b");

      assertThat(tip.branch()).isEqualTo("trunk");
      assertThat(clone.push(head, "trunk", null)).isEqualTo(new PushResult.Moved());
      assertThat(clone.push(head, "trunk", tip.commit())).isEqualTo(new PushResult.Pushed());
      assertThat(clone.push(head, "trunk", tip.commit())).isEqualTo(new PushResult.Pushed());
      assertThat(clone.push(rival, "trunk", tip.commit())).isEqualTo(new PushResult.Moved());
      assertThat(clone.fetchIfPresent("countersign/1")).isEmpty();
      assertThat(clone.push(rival, "countersign/1", null)).isEqualTo(new PushResult.Pushed());
      sh(
          dir,
          "cd w; git pull -q ../r.git trunk; git commit -q --allow-empty -m 3; git push -q ../r.git trunk");
      assertThat(clone.contains(clone.fetch("trunk").commit(), head)).isTrue();
      assertThat(sh(dir, "grep -rlF '" + TOKEN + "' cache || true")).isEmpty();

      server.close();
      assertThat(refusalOf(() -> clone.push(rival, "main", tip.commit())).kind())
          .isEqualTo(Refusal.Kind.UNAVAILABLE);
    }
  }

  @Test
  void aRejectionCarriesTheRemotesWordsAndALostRaceIsAMove() {
    try (Clone clone = open(server.url() + "/r.git", "deploy:" + TOKEN)) {
      CommitId base = clone.fetch(null).commit();
      CommitId head = Fixture.addFile(clone, base, dir.resolve("a"), "a");
      sh(
          dir,
          "cd r.git/hooks; printf '#!/bin/sh\\necho trunk is protected from "
              + TOKEN
              + "; exit 1' > pre-receive; chmod +x pre-receive");
      assertThat(((PushResult.Rejected) clone.push(head, "trunk", base)).reason())
          .contains("trunk is protected", "deliver: branch")
          .doesNotContain(TOKEN);

      sh(
          dir,
          "printf '#!/bin/sh\\ngit rev-parse trunk~ > refs/heads/moved; mv refs/heads/moved refs/heads/trunk' > r.git/hooks/pre-receive");
      assertThat(clone.push(head, "trunk", base)).isEqualTo(new PushResult.Moved());

      sh(dir, "git -C r.git config http.receivepack false");
      assertThat(((PushResult.Rejected) clone.push(head, "main", base)).reason())
          .contains("credential");
      assertThat(server.authorizations).containsOnly("deploy:" + TOKEN);
    }
  }

  @Test
  void eachFailureHasItsCode() {
    sh(
        dir,
        "git init -q --bare empty.git; git init -q --object-format=sha256 new; git -C new commit -q --allow-empty -m 1");
    String url = server.url();
    assertThat(refusalToFetch(open(url + "/r.git", null)).code()).isEqualTo("repository-denied");
    Refusal wrong = refusalToFetch(open(url + "/r.git", "hunter2"));
    assertThat(wrong.code()).isEqualTo("repository-denied");
    assertThat(wrong).hasMessageNotContaining("hunter2").hasNoCause();
    assertThat(refusalToFetch(open(url + "/none.git", TOKEN)).code())
        .isEqualTo("repository-unreachable");
    assertThat(refusalToFetch(open(url + "/empty.git", TOKEN)).code())
        .isEqualTo("repository-empty");
    assertThat(refusalToFetch(open(url + "/new", TOKEN)).reason()).contains("SHA-256");
  }

  @Test
  void aShallowRemoteIsRefusedUntilItIsDeepened() {
    sh(dir, "git clone -q --bare --depth 1 file://$PWD/w shallow.git");
    assertThat(refusalToFetch(open(server.url() + "/shallow.git", TOKEN)).code())
        .isEqualTo("repository-incomplete");
    sh(dir, "git -C shallow.git fetch -q --unshallow");
    try (Clone clone = open(server.url() + "/shallow.git", TOKEN)) {
      assertThat(
              clone.contains(
                  clone.fetch(null).commit(), new CommitId(sh(dir, "git -C w rev-parse HEAD~"))))
          .isTrue();
    }
  }

  @Test
  void anUntrustedCertificateGetsNoToken() {
    assertThat(refusalToFetch(open(server.url() + "/r.git", TOKEN, CompanyNetwork.NONE, 30)))
        .hasMessageContainingAll("issued by CN=test", "ca_bundle");
    assertThat(server.authorizations).isEmpty();
  }

  @Test
  void theTokenFollowsARedirectOnlyOnItsOwnHost() throws IOException {
    server.redirectTo = server.url();
    try (Clone clone = open(server.url() + "/moved/r.git", TOKEN)) {
      assertThat(clone.fetch(null).branch()).isEqualTo("trunk");
    }
    try (GitHttpServer other = new GitHttpServer(dir, TOKEN, tls)) {
      server.redirectTo = other.url();
      assertThat(refusalToFetch(open(server.url() + "/moved/r.git", TOKEN)).reason())
          .contains("redirects to " + other.url());
      assertThat(other.authorizations).isEmpty();
    }
  }

  @Test
  void plainHttpCarriesATokenOnlyToLoopback() throws IOException {
    try (GitHttpServer plain = new GitHttpServer(dir, TOKEN, null);
        Clone clone = open(plain.url() + "/r.git", TOKEN)) {
      assertThat(clone.fetch(null).branch()).isEqualTo("trunk");
    }
    // Opening decides, and calls nobody.
    for (String host : List.of("git.invalid", "127.0.0.1.invalid", "localhost.invalid")) {
      assertThat(refusalOf(() -> open("http://" + host + "/r.git", TOKEN).close()).reason())
          .contains("unencrypted");
    }
  }

  @Test
  void aSilentServerIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      assertThat(
              refusalToFetch(
                      open(
                          "https://127.0.0.1:" + silent.getLocalPort() + "/r.git", TOKEN, trust, 1))
                  .code())
          .isEqualTo("repository-unreachable");
    }
  }
}
