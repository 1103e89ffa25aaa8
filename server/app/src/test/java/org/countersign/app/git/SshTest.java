package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.refusalOf;
import static org.countersign.app.git.Fixture.sh;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against the real sshd, on a loopback port, with its own keys and configuration. */
class SshTest {
  private static final Path SSHD = Path.of("/usr/sbin/sshd");

  @TempDir static Path keys;
  private static Process sshd;
  private static int port;

  @TempDir Path dir;

  @BeforeAll
  static void start() throws IOException {
    Fixture.require(Files.isExecutable(SSHD), "sshd");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    sh(
        keys,
        """
        for k in host ed25519 stranger; do ssh-keygen -q -t ed25519 -N '' -f $k; done
        for k in host-rsa rsa; do ssh-keygen -q -t rsa -b 2048 -N '' -f $k; done
        ssh-keygen -q -t rsa -b 2048 -m PEM -N '' -f pem; ssh-keygen -q -t ed25519 -N phrase -f locked
        cat ed25519.pub rsa.pub pem.pub > authorized
        printf '%%s\\n' 'ListenAddress 127.0.0.1:%d' "HostKey $PWD/host" "HostKey $PWD/host-rsa" 'PidFile none' \\
          "AuthorizedKeysFile $PWD/authorized" 'StrictModes no' 'PasswordAuthentication no' \\
          'KbdInteractiveAuthentication no' 'LogLevel INFO' "SetEnv HOME=$PWD PATH=$PWD:$PATH" > config
        """
            .formatted(port));
    // Under root, sshd wants the empty folder that its service would make. It ends when its
    // shell's input does, so it cannot outlive this JVM.
    String command =
        "[ $(id -u) != 0 ] || mkdir -p /run/sshd; %s -D -e -f %s & exec >&- 2>&-; read end; kill $!"
            .formatted(SSHD, keys.resolve("config"));
    sshd = new ProcessBuilder("sh", "-c", command).redirectErrorStream(true).start();
    assertThat(sshd.inputReader(UTF_8).readLine()).contains("listening");
  }

  @AfterAll
  static void stop() throws IOException {
    if (sshd != null) {
      sshd.getOutputStream().close();
    }
  }

  @BeforeEach
  void makeRemote() {
    sh(
        dir,
        "git init -q -b trunk w; cd w; git commit -q --allow-empty -m 1; git branch main; git clone -q --bare . ../r.git");
  }

  private static String key(String name) {
    return sh(keys, "cat " + name);
  }

  private static String line(String name) {
    return "[127.0.0.1]:" + port + " " + key(name);
  }

  private Clone open(int at, String folder, String credential, String hostKey, int seconds) {
    String url =
        "ssh://%s@127.0.0.1:%d%s"
            .formatted(System.getProperty("user.name"), at, dir.resolve(folder));
    Surroundings surroundings =
        new Surroundings(
            dir.resolve("known_hosts"),
            new Uplink(CompanyNetwork.NONE),
            Duration.ofSeconds(seconds),
            () -> {});
    return new Clones(dir.resolve("cache"), surroundings)
        .open(Fixture.TEAM, "app", new Remote(url, credential, hostKey));
  }

  private String fetch(String folder, String credential, String hostKey) {
    try (Clone clone = open(port, folder, credential, hostKey, 30)) {
      return clone.fetch(null).branch();
    }
  }

  private String fetch(String hostKey) {
    return fetch("r.git", key("ed25519"), hostKey);
  }

  @Test
  void lfsIsAskedForByGitLfsAuthenticate() throws IOException {
    Fixture.require(!sh(dir, "type -P git-lfs || true").isEmpty(), "git-lfs");
    sh(dir, "rm -r r.git");
    LfsTest.makeRemote(dir);
    try (Clone clone = open(port, "r.git", key("ed25519"), key("host.pub"), 30)) {
      assertThat(clone.notes(clone.fetch(null).commit()))
          .singleElement()
          .asString()
          .contains("logo.png", "git-lfs-authenticate");
    }
    try (GitHttpServer server = new GitHttpServer(dir, "", null);
        Clone clone = open(port, "r.git", key("ed25519"), key("host.pub"), 30)) {
      LfsStandIn lfs = new LfsStandIn(server, dir.resolve("r.git"), "Bearer once");
      sh(
          keys,
          """
          cat > git-lfs-authenticate <<'END'
          #!/bin/sh
          echo "$@" >> %s/asked
          echo '{"href": "%s/r.git/info/lfs", "header": {"Authorization": "Bearer once"}}'
          END
          chmod +x git-lfs-authenticate
          """
              .formatted(dir, server.url()));
      CommitId head = Fixture.addFile(clone, clone.fetch(null).commit(), dir.resolve("a"), "a.png");
      assertThat(clone.push(head, "task", null)).isEqualTo(new PushResult.Pushed());
      assertThat(sh(dir, "cmp a/logo.png repo/logo.png; cat asked"))
          .isEqualTo("%1$s/r.git download\n%1$s/r.git upload".formatted(dir));
      assertThat(lfs.transfers).containsOnly("GET Bearer once", "PUT Bearer once");
    }
  }

  @ParameterizedTest
  @CsvSource({"ed25519,host.pub", "rsa,host-rsa.pub", "pem,host.pub"})
  void fetchesAndPushes(String identity, String hostKey) {
    try (Clone clone =
        open(port, "r.git", "\ufeff" + key(identity).replace("\n", "\r\n"), key(hostKey), 30)) {
      Tip tip = clone.fetch(null);
      CommitId head = Fixture.addFile(clone, tip.commit(), dir.resolve("a"), "a");
      assertThat(clone.push(head, tip.branch(), tip.commit())).isEqualTo(new PushResult.Pushed());
      assertThat(sh(dir, "git -C r.git rev-parse trunk")).isEqualTo(head.hex());

      sh(
          dir,
          "cd r.git/hooks; printf '#!/bin/sh\\necho main is protected; exit 1' > pre-receive; chmod +x pre-receive");
      assertThat(((PushResult.Rejected) clone.push(head, "main", tip.commit())).reason())
          .contains("main is protected");
    }
  }

  @Test
  void aNameIsDialledAsItWasCheckedAndLeadsInsideOnlyWithAPermit() {
    Clones clones =
        new Clones(
            dir.resolve("cache"),
            new Uplink(CompanyNetwork.NONE, _ -> List.of(InetAddress.getLoopbackAddress())));
    String url =
        "ssh://%s@git.test:%d%s"
            .formatted(System.getProperty("user.name"), port, dir.resolve("r.git"));

    for (boolean permitted : List.of(true, false)) {
      try (Clone clone =
          clones.open(
              Fixture.TEAM,
              "app",
              new Remote(url, sh(keys, "cat stranger"), line("stranger.pub"), _ -> permitted))) {
        // Only a host that was reached can show its key.
        assertThat(refusalOf(() -> clone.fetch(null)).code())
            .isEqualTo(permitted ? "host-key-unknown" : "not-permitted");
      }
    }
  }

  @Test
  void anUnknownHostIsRefusedWithTheLineThatAdmitsIt() {
    Refusal refusal = refusalOf(() -> fetch(null));
    assertThat(refusal.code()).isEqualTo("host-key-unknown");
    assertThat(refusal.reason())
        .containsAnyOf(
            sh(keys, "for k in host*.pub; do ssh-keygen -lf $k | cut -d' ' -f2; done")
                .split("\n", -1));
    assertThat(dir.resolve("known_hosts")).doesNotExist();
    assertThat(fetch(refusal.remedy().split("\"", -1)[1])).isEqualTo("trunk");
  }

  @Test
  void aKeyThatIsChangedRevokedOrAnotherHostsIsRefused() {
    assertThat(refusalOf(() -> fetch(line("stranger.pub"))).reason()).contains("differs");
    assertThat(refusalOf(() -> fetch(line("host.pub") + "\n@revoked " + line("host.pub"))).reason())
        .contains("revoked");
    assertThat(refusalOf(() -> fetch("other.invalid " + key("host.pub"))).reason())
        .contains("is not in");
    assertThat(refusalOf(() -> fetch("127.0.0.1 " + key("host.pub"))).reason())
        .contains("is not in");
    assertThat(refusalOf(() -> fetch("# comment\nSHA256:abc")).reason()).contains("line 2");
    assertThat(fetch(line("stranger.pub") + "\r\n\r\n" + line("host.pub"))).isEqualTo("trunk");
  }

  @Test
  void knownHostsCountsOnlyWithoutAHostKey() {
    sh(
        dir,
        "echo '"
            + line("host.pub")
            + "' > known_hosts; ssh-keygen -q -H -f known_hosts; echo junk >> known_hosts; cp known_hosts before");
    assertThat(fetch(null)).isEqualTo("trunk");
    assertThat(refusalOf(() -> fetch(key("stranger.pub"))).code()).isEqualTo("host-key-unknown");
    assertThat(dir.resolve("known_hosts")).hasSameBinaryContentAs(dir.resolve("before"));
  }

  @Test
  void aKeyThatDoesNotGetInIsDenied() {
    for (String credential :
        Arrays.asList(key("stranger"), key("locked"), key("ed25519.pub"), "hunter2", null)) {
      Refusal refusal = refusalOf(() -> fetch("r.git", credential, key("host.pub")));
      assertThat(refusal.code()).as(refusal.reason()).isEqualTo("repository-denied");
      assertThat(refusal.getMessage()).doesNotContain("hunter2", "AAAA");
    }
  }

  @Test
  void eachUnusableRepositoryHasItsCode() {
    sh(
        dir,
        "git init -q --bare empty.git; git init -q --object-format=sha256 new; git -C new commit -q --allow-empty -m 1");
    sh(
        dir,
        "git -C w commit -q --allow-empty -m 2; git clone -q --bare --depth 1 file://$PWD/w shallow.git");
    Map.of(
            "empty.git",
            "repository-empty",
            "new",
            "repository-unsupported",
            "none",
            "repository-unreachable",
            "shallow.git",
            "repository-incomplete")
        .forEach((folder, code) -> {
          Refusal refusal = refusalOf(() -> fetch(folder, key("ed25519"), key("host.pub")));
          assertThat(refusal.code()).as(refusal.reason()).isEqualTo(code);
        });
  }

  @Test
  void aSilentServerIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Clone clone = open(silent.getLocalPort(), "r.git", key("ed25519"), key("host.pub"), 1)) {
      assertThat(refusalOf(() -> clone.fetch(null)).code()).isEqualTo("repository-unreachable");
    }
  }
}
