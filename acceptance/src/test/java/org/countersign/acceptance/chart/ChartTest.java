package org.countersign.acceptance.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.serving.ServerSettings;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** What the chart renders. It needs Helm, and no cluster. */
class ChartTest {
  private static final Path CHART = Installation.CHECKOUT.resolve("helm/countersign");
  private static final Home HOME = new Home(Path.of("/home/countersign"));

  @BeforeAll
  static void needsHelm() {
    Installation.require(
        Ran.program(CHART, Map.of(), List.of("sh", "-c", "command -v helm")).exit() == 0, "helm");
  }

  static Stream<String> examples() {
    return Stream.of(CHART.resolve("ci").toFile().list())
        .map(name -> name.replace("-values.yaml", ""));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void eachExampleGivesSettingsThatTheServerReadsFromItsMounts(String example) {
    helm("lint", "--strict", ".", "--values", "ci/" + example + "-values.yaml").exits(0);
    Map<String, JsonNode> all = render(example);
    CompanyNetwork.Disk server = disk(all, "server");
    assertThat(ServerSettings.of(HOME, server).listen()).isEqualTo("0.0.0.0");
    assertThat(CompanyNetwork.of(HOME, disk(all, "gateway")).describe())
        .isEqualTo(CompanyNetwork.of(HOME, server).describe());
    ClusterSettings cluster = RunnerSettings.of(HOME, server).cluster();
    assertThat(all)
        .containsKeys(
            "ClusterRole/" + cluster.role(),
            "ServiceAccount/" + cluster.serviceAccount(),
            "Service/" + cluster.gatewayHost().split("\\.", 2)[0]);
    assertThat(Json.MAPPER.<JsonNode>valueToTree(cluster.gatewayLabels()))
        .isEqualTo(all.get("Service/one-gateway").at("/spec/selector"));
    assertThat(all.keySet()).noneMatch(name -> name.startsWith("Secret/"));
  }

  @Test
  void everyValueArrives() {
    Map<String, JsonNode> all = render("everything");
    CompanyNetwork.Disk disk = disk(all, "server");
    assertThat(RunnerSettings.of(HOME, disk))
        .isEqualTo(
            new RunnerSettings(
                RunnerSettings.Kind.KUBERNETES,
                "registry.example.org/bots/default:3",
                List.of("registry.example.org/bots"),
                "podman",
                new BigDecimal("1.5"),
                40,
                10,
                new ClusterSettings(
                    "bots",
                    "tools",
                    true,
                    "registry.example.org:5000/mirror/countersign/sidecar:0.1.0-2",
                    "one-gateway.tools.svc.cluster.example:7080",
                    Map.of("app.kubernetes.io/instance", "one", "countersign/component", "gateway"),
                    7081,
                    "one-server",
                    "bots-runs",
                    "gvisor",
                    1000690000L,
                    Map.of("example.org/pool", "bots"),
                    List.of("example.org/bots"),
                    List.of("mirror", "bots"),
                    Map.of("cpu", "0.5", "memory", "1Gi"),
                    Map.of("pods", "12", "requests.memory", "32Gi"),
                    2,
                    List.of("log-agent"))));
    ServerSettings server = ServerSettings.of(HOME, disk);
    assertThat(server.requestsPerMinute()).isEqualTo(2_000_000);
    assertThat(server.invitations()).isFalse();
    assertThat(server.oidc().clientSecret()).isEqualTo("countersign-oidc/client-secret");
    assertThat(server.oidc().groups()).containsOnlyKeys("/IT/Platform team");
    CompanyNetwork network = CompanyNetwork.of(HOME, disk(all, "gateway"));
    assertThat(network.proxy().urlWithPassword())
        .isEqualTo("http://CORP%5Cbots:countersign-proxy%2Fpassword@proxy.corp.example:3128");
    assertThat(network.authorities()).hasSize(1);
    assertThat(pod(all, "server").at("/containers/0/readinessProbe/httpGet/path").asString())
        .isEqualTo("/countersign/healthz");
    assertThat(all.get("Ingress/one-server").at("/spec/tls/0/hosts/0").asString())
        .isEqualTo("tools.example.org");
  }

  @Test
  void monitoringIsOffUnlessAskedForAndTheGatewayGetsNothingOfTheSiem() {
    Map<String, JsonNode> usual = render("minimal");
    assertThat(MonitoringSettings.of(HOME, disk(usual, "server")))
        .isEqualTo(MonitoringSettings.OFF);
    assertThat(usual.toString()).doesNotContain("9464", "monitoring.coreos.com", "grafana");

    Map<String, JsonNode> all = render("everything");
    MonitoringSettings server = MonitoringSettings.of(HOME, disk(all, "server"));
    assertThat(server.metrics())
        .isEqualTo(new MonitoringSettings.Metrics("0.0.0.0", 9464, "countersign-metrics/token"));
    assertThat(server.traces().authorization()).isEqualTo("bots-collector/authorization");
    assertThat(server.siem().authorization()).isEqualTo("bots-siem/authorization");
    assertThat(MonitoringSettings.of(HOME, disk(all, "gateway")))
        .isEqualTo(new MonitoringSettings(server.metrics(), true, server.traces(), null));
    assertThat(pod(all, "gateway").toString()).doesNotContain("bots-siem");
    assertThat(
            all.get("PrometheusRule/one-alerts")
                .at("/spec/groups/0/rules")
                .findValuesAsString("expr"))
        .isNotEmpty()
        .allMatch(rule -> rule.contains("job=\"tools/one\""));
    assertThat(all.get("PodMonitor/one-metrics").findValuesAsString("replacement"))
        .containsExactly("tools/one");
    assertThat(
            Json.MAPPER
                .readTree(
                    all.get("ConfigMap/one-dashboard").at("/data/countersign.json").asString())
                .path("panels"))
        .isNotEmpty();
  }

  /** As {@code helm upgrade --reuse-values} renders it: with the earlier chart's values.yaml. */
  @Test
  void valuesFromBeforeMonitoringAndBackupsGetTheSameDefaults(@TempDir Path earlier)
      throws IOException {
    Ran.program(CHART, Map.of(), List.of("cp", "-R", ".", earlier.toString())).exits(0);
    Path values = earlier.resolve("values.yaml");
    Files.writeString(
        values, Files.readString(values).replaceAll("(?m)^(monitoring|backups):\n( .*\n)+", ""));
    String switchedOn =
        "monitoring.metrics.enabled=true,monitoring.podMonitor=true,monitoring.siem.url=https://siem.test,monitoring.siem.authorization.secret=siem,backups.claim=safe,backups.recipients={%s}"
            .formatted(AgeIdentity.generate().recipient().text());

    for (String set : List.of("runs.warmPods=1", switchedOn)) {
      List<String> command =
          List.of("helm", "template", ".", "--values=ci/minimal-values.yaml", "--set=" + set);
      assertThat(Ran.program(earlier, Map.of(), command).exits(0).out())
          .isEqualTo(Ran.program(CHART, Map.of(), command).exits(0).out());
    }
  }

  @Test
  void eachPodGetsOnlyItsOwnSecrets() {
    Map<String, JsonNode> all = render("everything");
    assertThat(all.keySet())
        .filteredOn(name -> all.get(name).toString().contains("bots-owner"))
        .containsExactly("Job/one-migration");
    assertThat(pod(all, "gateway").toString())
        .contains("countersign-provider-keys")
        .doesNotContain("countersign-keys", "countersign-oidc", "bots-server");
    assertThat(pod(all, "gateway").path("automountServiceAccountToken").asBoolean(true)).isFalse();
    assertThat(render("minimal").toString()).doesNotContain("runAsUser");
  }

  @Test
  void theMigrationGetsTheKeysOnlyWhereItHasAPlaceForABackup() {
    String recipient = AgeIdentity.generate().recipient().text();
    Map<String, JsonNode> all =
        render(
            "minimal", "--set=backups.claim=safe", "--set=backups.recipients={" + recipient + "}");

    assertThat(List.of("Job/one-migration", "Deployment/one-server"))
        .allSatisfy(name ->
            assertThat(all.get(name).toString())
                .contains(recipient, "\"safe\"", "countersign-keys"));
    assertThat(all.get("Deployment/one-gateway").toString()).doesNotContain("BACKUP");
    assertThat(render("minimal").get("Job/one-migration").toString())
        .doesNotContain("BACKUP", "countersign-keys");
  }

  @Test
  void aChangeOfSettingsRollsThePodsThatReadThem() {
    Map<String, JsonNode> before = render("minimal");
    Map<String, JsonNode> runs = render("minimal", "--set=runs.warmPods=1");
    Map<String, JsonNode> proxy = render("minimal", "--set=upstream.proxy=http://proxy.test:3128");
    assertThat(runs.get("Deployment/one-server")).isNotEqualTo(before.get("Deployment/one-server"));
    assertThat(runs.get("Deployment/one-gateway")).isEqualTo(before.get("Deployment/one-gateway"));
    assertThat(proxy.get("Deployment/one-gateway"))
        .isNotEqualTo(before.get("Deployment/one-gateway"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "database.url=\"\" | Set database.url",
        "database.url=\"jdbc:postgresql://db/x?password=y\" | /database/url",
        "server.replica=3 | replica",
        "installation=\"Bots'\" | /installation",
        "runs.user=0 | /runs/user",
        "runs.cpus=\"0\" | /runs/cpus",
        "runs.runtimeClass=\"a\\nrunner=local\" | /runs/runtimeClass",
        "runs.quota.pods=\"many\" | /runs/quota/pods",
        "signIn.oidc.issuer=\"https://id.test\" | needs publicUrl",
        "upstream.proxy=\"http://u:p@proxy.test:1\" | /upstream/proxy",
        "upstream.proxyUser=\"u\" | needs upstream.proxy",
        "monitoring.alerts=true | need monitoring.metrics.enabled",
        "ingress.enabled=true | starts with https://",
        "networkPolicy.console.cidrs=[\"0.0.0.0/0\"] | /cidrs/0",
      })
  void aBadValueIsNamed(String value, String words) {
    assertThat(template("minimal", "--set-json=" + value).exits(1).err()).contains(words);
  }

  private static Ran helm(String... arguments) {
    return Ran.program(
        CHART, Map.of(), Stream.concat(Stream.of("helm"), Stream.of(arguments)).toList());
  }

  private static Ran template(String example, String... more) {
    return helm(
        Stream.concat(
                Stream.of(
                    "template",
                    "one",
                    ".",
                    "--namespace=tools",
                    "--values=ci/" + example + "-values.yaml"),
                Stream.of(more))
            .toArray(String[]::new));
  }

  /** By {@code KIND/NAME}. */
  private static Map<String, JsonNode> render(String example, String... more) {
    Map<String, JsonNode> all = new TreeMap<>();
    for (Object document :
        new Load(LoadSettings.builder().build())
            .loadAllFromString(template(example, more).exits(0).out())) {
      JsonNode object = Json.MAPPER.valueToTree(document);
      all.put(
          object.path("kind").asString() + "/" + object.at("/metadata/name").asString(), object);
    }
    return all;
  }

  private static JsonNode pod(Map<String, JsonNode> all, String component) {
    return all.get("Deployment/one-" + component).at("/spec/template/spec");
  }

  /** The files that a pod has mounted. One from a Secret holds that Secret's name and key. */
  private static CompanyNetwork.Disk disk(Map<String, JsonNode> all, String component) {
    Map<String, JsonNode> volumes = new HashMap<>();
    pod(all, component)
        .path("volumes")
        .forEach(volume -> volumes.put(volume.path("name").asString(), volume));
    Map<Path, String> files = new HashMap<>();
    for (JsonNode mount : pod(all, component).at("/containers/0/volumeMounts")) {
      Path place = Path.of(mount.path("mountPath").asString());
      JsonNode volume = volumes.get(mount.path("name").asString());
      if (mount.has("subPath")) {
        JsonNode data =
            all.get("ConfigMap/" + volume.at("/configMap/name").asString()).path("data");
        files.put(place, data.path(mount.path("subPath").asString()).asString());
      }
      for (JsonNode item : volume.at("/secret/items")) {
        files.put(
            place.resolve(item.path("path").asString()),
            volume.at("/secret/secretName").asString() + "/" + item.path("key").asString());
      }
      for (JsonNode item : volume.at("/configMap/items")) {
        files.put(place.resolve(item.path("path").asString()), anAuthority());
      }
    }
    return file ->
        Optional.ofNullable(files.get(file))
            .orElseThrow(() -> new NoSuchFileException(file.toString()))
            .getBytes(UTF_8);
  }

  private static String anAuthority() {
    try {
      KeyStore store =
          KeyStore.getInstance(
              Path.of(System.getProperty("java.home"), "lib/security/cacerts").toFile(),
              (char[]) null);
      byte[] certificate = store.getCertificate(store.aliases().nextElement()).getEncoded();
      return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
          .formatted(Base64.getMimeEncoder().encodeToString(certificate));
    } catch (IOException | GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
