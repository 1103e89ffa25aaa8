package org.countersign.app.threat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.countersign.app.people.Caller;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.Source;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;

/**
 * All six sources on loopback, each in its publisher's format, with one advisory for each
 * ecosystem.
 */
public final class FeedServer implements AutoCloseable {
  static final String KEV = "/kev/known_exploited_vulnerabilities.json";
  static final String EPSS = "/epss/epss_scores-current.csv.gz";
  static final String NVD = "/nvd/cves/2.0";
  static final String CVE_LOG = "/cve/cves/deltaLog.json";
  static final String NPM = "/osv/npm/all.zip";
  static final String NPM_CHANGES = "/osv/npm/modified_id.csv";
  static final String CVE = "CVE-2026-1001";
  static final PackageName PAD = new PackageName(Ecosystem.NPM, "pad");

  final Instant earlier = Instant.now().minus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
  final Map<String, HttpHandler> routes = new ConcurrentHashMap<>();
  final List<String> asked = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  public FeedServer() throws IOException {
    this(HttpServer.create());
  }

  FeedServer(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Thread::startVirtualThread);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            asked.add(exchange.getRequestURI().toString());
            routes.getOrDefault(exchange.getRequestURI().getPath(), status(404)).handle(exchange);
          }
        });
    server.start();
    serve(KEV, kev(earlier, CVE));
    serve(EPSS, gzip(epss(earlier) + CVE + ",0.91,0.99\n"));
    serve(NVD, nvdPage(0, 1, nvd(CVE, "Analyzed", 7.5)));
    serve(CVE_LOG, "[" + delta(earlier, "CVE-2026-12345") + "]");
    serve("/cve/cves/2026/12xxx/CVE-2026-12345.json", cve("CVE-2026-12345", "PUBLISHED"));
    for (String ecosystem : List.of("Maven", "npm", "PyPI", "Go", "crates.io")) {
      serve(
          "/osv/" + ecosystem + "/all.zip",
          zip(List.of(osv("OSV-1", ecosystem, "pad", "\"aliases\": [\"" + CVE + "\"]"))));
    }
    for (String risk :
        List.of(
            "01_PromptInjection",
            "02_SensitiveInformationDisclosure",
            "03_SupplyChain",
            "04_DataModelPoisoning",
            "05_ImproperOutputHandling",
            "06_ExcessiveAgency",
            "07_SystemPromptLeakage",
            "08_VectorAndEmbeddingWeaknesses",
            "09_Misinformation",
            "10_UnboundedConsumption")) {
      serve(
          "/owasp/2_0_vulns/LLM" + risk + ".md",
          "## LLM%s:2025 %s\n\n### Description\n\nA **risk**.\n\n### More\n\nLeft out.\n"
              .formatted(risk.substring(0, 2), risk.substring(3)));
    }
  }

  int port() {
    return server.getAddress().getPort();
  }

  String url(String path) {
    return "http://127.0.0.1:" + port() + path;
  }

  Map<String, String> mirrors() {
    return Stream.of(Source.values())
        .collect(Collectors.toMap(Source::word, source -> url("/" + source.word())));
  }

  void serve(String path, String body) {
    serve(path, body.getBytes(UTF_8));
  }

  /** In chunks, so that only its format can show that a body is cut. */
  void serve(String path, byte[] body) {
    routes.put(path, ok(body));
  }

  /** The last answer stays. */
  void inTurn(String path, HttpHandler... answers) {
    AtomicInteger turn = new AtomicInteger();
    routes.put(
        path,
        exchange -> answers[Math.min(turn.getAndIncrement(), answers.length - 1)].handle(exchange));
  }

  static HttpHandler ok(String body) {
    return ok(body.getBytes(UTF_8));
  }

  static HttpHandler ok(byte[] body, String... headers) {
    return exchange -> {
      head(exchange, 200, 0, headers);
      exchange.getResponseBody().write(body);
    };
  }

  static HttpHandler status(int status, String... headers) {
    return exchange -> head(exchange, status, -1, headers);
  }

  private static void head(HttpExchange exchange, int status, long length, String... headers)
      throws IOException {
    for (int i = 0; i < headers.length; i += 2) {
      exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
    }
    exchange.sendResponseHeaders(status, length);
  }

  static String kev(Instant released, String... cves) {
    return """
    {"title": "Catalog", "catalogVersion": "1", "dateReleased": "%s", "count": %d, "vulnerabilities": [%s]}\
    """
        .formatted(
            released,
            cves.length,
            Stream.of(cves)
                .map(cve ->
                    """
                    {"cveID": "%s", "vendorProject": "Acme", "product": "Pad", "vulnerabilityName": "Pad runs code", "dateAdded": "2026-01-02",
                     "shortDescription": "Long.", "requiredAction": "Update.", "dueDate": "2026-01-23", "cwes": ["CWE-94"]}\
                    """
                        .formatted(cve))
                .collect(Collectors.joining(",")));
  }

  static String epss(Instant scored) {
    return "#model_version:v2025.03.14,score_date:"
        + scored.toString().replace("Z", "+0000")
        + "\ncve,epss,percentile\n";
  }

  static String nvdPage(int start, int total, String... records) {
    return """
    {"resultsPerPage": %d, "startIndex": %d, "totalResults": %d, "format": "NVD_CVE", "version": "2.0", "vulnerabilities": [%s]}\
    """
        .formatted(records.length, start, total, String.join(",", records));
  }

  static String nvd(String id, String status, double score) {
    return """
    {"cve": {"id": "%s", "lastModified": "2026-01-02T10:00:00.000", "vulnStatus": "%s", "descriptions": [{"lang": "en", "value": "Text."}],
     "metrics": {"cvssMetricV2": [{"cvssData": {"baseScore": 10.0}}], "cvssMetricV31": [{"type": "Primary", "cvssData": {"version": "3.1", "baseScore": %s}}]}}}\
    """
        .formatted(id, status, score);
  }

  static String delta(Instant time, String id) {
    return """
    {"fetchTime": "%s", "numberOfChanges": 1, "new": [], "updated": [{"cveId": "%s", "githubLink": "https://elsewhere.invalid/x"}], "error": []}\
    """
        .formatted(time, id);
  }

  static String cve(String id, String state) {
    return """
    {"dataType": "CVE_RECORD", "dataVersion": "5.1", "cveMetadata": {"cveId": "%s", "state": "%s"},
     "containers": {"cna": {"metrics": [{"cvssV3_1": {"baseScore": 5.3}}]}, "adp": [{"metrics": [{"other": {}}, {"cvssV4_0": {"baseScore": 8.7}}]}]}}\
    """
        .formatted(id, state);
  }

  /** It affects all versions before 2.0.0. */
  String osv(String id, String ecosystem, String name, String members) {
    return """
    {"schema_version": "1.7.0", "id": "%s", "modified": "%s", "published": "2026-01-02T03:04:05Z", "details": "It runs code.", %s,
     "affected": [{"package": {"ecosystem": "%s", "name": "%s", "purl": "pkg:x/y"},
                   "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "2.0.0"}]}]}]}\
    """
        .formatted(
            id, earlier, members.isEmpty() ? "\"references\": []" : members, ecosystem, name);
  }

  static byte[] zip(List<String> records) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < records.size(); i++) {
        zip.putNextEntry(new ZipEntry(i + ".json"));
        zip.write(records.get(i).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  /** Lets the operator's organisation fetch from here, and fetches. */
  public void turnOn(Caller operator) {
    get(ThreatChanges.class)
        .apply(operator, new ThreatChange(ThreatSettings.Mode.FETCH, null, mirrors(), null, null));
    refresh(operator);
  }

  public void refresh(Caller admin) {
    get(Refreshes.class).request(admin);
    get(Refreshes.class).refresh(admin.organisation(), List.of(Feed.values()));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
