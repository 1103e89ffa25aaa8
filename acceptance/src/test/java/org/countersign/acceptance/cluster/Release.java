package org.countersign.acceptance.cluster;

import static org.countersign.acceptance.cluster.Cluster.CLIENT;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.countersign.acceptance.Forwarder;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.acceptance.SampleTeam;
import org.countersign.acceptance.replica.TrialDatabase;
import org.countersign.app.git.GitHttpServer;

/**
 * The chart, installed as docs/kubernetes.md says. PostgreSQL and a git server with a private
 * authority run in this process's network, where the pods reach them.
 */
final class Release implements AutoCloseable {
  private static final String GIT_TOKEN = "dummy-git-token";

  /** Of the release, its namespace and the installation. */
  final String name = Cluster.fresh("cs");

  final Installation installation = new Installation();
  final TrialDatabase database;
  final String databaseAddress;

  private final List<AutoCloseable> opened = new ArrayList<>();
  private final Map<String, LocalPortForward> forwards = new ConcurrentHashMap<>();
  private final String gitAddress;

  /** {@code values} are for {@code helm --set}. */
  Release(String... values) throws Exception {
    Path folder = installation.folder();
    opened.add(installation);
    database = new TrialDatabase(folder.resolve("database"));
    opened.add(database);
    databaseAddress = offer(database.port());
    Path authority = folder.resolve("tls.pem");
    GitHttpServer git = new GitHttpServer(folder, GIT_TOKEN, certify(authority));
    opened.add(git);
    gitAddress = offer(URI.create(git.url()).getPort());
    try {
      install(authority, values);
    } catch (AssertionError | RuntimeException e) {
      System.err.println(diagnosis());
      close();
      throw e;
    }
  }

  /** Writes a certificate for this process's address, and returns what serves with it. */
  private static SSLContext certify(Path certificate) throws IOException, GeneralSecurityException {
    String script =
        """
        openssl req -x509 -nodes -days 2 -newkey rsa:2048 -subj /CN=test -addext "subjectAltName=IP:$0" -keyout tls.key -out "$1"
        openssl pkcs12 -export -inkey tls.key -in "$1" -passout pass:test -out tls.p12
        """;
    Ran.program(
            certificate.getParent(),
            Map.of(),
            List.of("sh", "-ec", script, Cluster.OWN_ADDRESS, certificate.toString()))
        .exits(0);
    char[] password = "test".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(
        KeyStore.getInstance(certificate.resolveSibling("tls.p12").toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    return tls;
  }

  private void install(Path authority, String... values) throws IOException {
    Cluster.createNamespace(name);
    opened.add(() -> {
      helm("uninstall", name, "--no-hooks");
      Cluster.deleteNamespaces(name);
    });
    Path keys =
        SampleTeam.write(
            installation.folder().resolve("keys.json"),
            installation.cli("cluster", "keys", "--namespace", name).exits(0).out());
    kubectl("create", "-f", keys.toString()).exits(0);
    kubectl(
            Stream.concat(
                    Stream.of("create", "secret", "generic", "countersign-database"),
                    Stream.of("owner", "server", "gateway")
                        .map(role ->
                            "--from-literal=%s-password=%s"
                                .formatted(role, TrialDatabase.PASSWORD)))
                .toArray(String[]::new))
        .exits(0);
    kubectl("create", "configmap", "company-ca", "--from-file=ca.crt=" + authority).exits(0);
    List<String> set =
        new ArrayList<>(
            List.of(
                "image.registry=" + Cluster.REGISTRY,
                "database.url=jdbc:postgresql://%s/trial".formatted(databaseAddress),
                "database.owner.user=trial_owner",
                "database.server.user=trial_server",
                "database.gateway.user=trial_gateway",
                "upstream.caBundle.configMap=company-ca",
                "runs.requests.cpu=20m",
                "server.resources.requests.cpu=300m"));
    set.addAll(List.of(values));
    helm(
            "install",
            name,
            "helm/countersign",
            "--wait",
            "--timeout=8m",
            "--set=" + String.join(",", set))
        .exits(0);
    Forwarder api = new Forwarder("127.0.0.1", this::portOfAServer);
    opened.add(api);
    installation.useServer(
        "http://" + api.address(),
        Cluster.exec(servers().getFirst(), "server", "cat $COUNTERSIGN_HOME/token").exits(0).out());
  }

  /** Returns the address at which pods reach this port of loopback. */
  String offer(int port) throws IOException {
    Forwarder forwarder = new Forwarder(Cluster.OWN_ADDRESS, () -> port);
    opened.add(forwarder);
    return forwarder.address();
  }

  /** One whose remote is reached by HTTPS. Pass it to {@link #apply}. */
  SampleTeam team() {
    SampleTeam team = new SampleTeam(installation);
    team.repository.put("url", "https://%s/%s/remote.git".formatted(gitAddress, team.name));
    team.repository.put("credential_secret", "GIT_TOKEN");
    return team;
  }

  SampleTeam apply(SampleTeam team) {
    return team.apply().secret("GIT_TOKEN", GIT_TOKEN);
  }

  /** Those that are ready, and not being deleted. */
  List<Pod> servers() {
    return pods("server");
  }

  List<Pod> pods(String component) {
    return CLIENT
        .pods()
        .inNamespace(name)
        .withLabel("countersign/component", component)
        .list()
        .getItems()
        .stream()
        .filter(pod -> Readiness.isPodReady(pod) && !pod.isMarkedForDeletion())
        .toList();
  }

  Ran upgrade(String values) {
    return helm(
        "upgrade",
        name,
        "helm/countersign",
        "--reuse-values",
        "--wait",
        "--timeout=8m",
        "--set=" + values);
  }

  Ran helm(String... arguments) {
    return inNamespace("helm", arguments);
  }

  Ran kubectl(String... arguments) {
    return inNamespace("kubectl", arguments);
  }

  String diagnosis() {
    return Cluster.run("kubectl", "get", "pods", "--all-namespaces").out()
        + kubectl("logs", "--selector=app.kubernetes.io/instance=" + name, "--prefix", "--tail=60")
            .out();
  }

  private Ran inNamespace(String program, String... arguments) {
    return Cluster.run(
        Stream.concat(Stream.of(program, "--namespace=" + name), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** By turns at random, as a load balancer would. */
  private int portOfAServer() {
    List<Pod> servers = servers();
    Pod pod = servers.get(ThreadLocalRandom.current().nextInt(servers.size()));
    return forwards
        .computeIfAbsent(
            pod.getMetadata().getName(),
            _ -> CLIENT.pods().resource(pod).portForward(8080, InetAddress.getLoopbackAddress(), 0))
        .getLocalPort();
  }

  @Override
  public void close() throws Exception {
    opened.addAll(forwards.values());
    for (AutoCloseable each : opened.reversed()) {
      each.close();
    }
  }
}
