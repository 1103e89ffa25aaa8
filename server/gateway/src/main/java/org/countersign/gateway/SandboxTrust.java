package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;

/** Has the programs in a sandbox trust the company's authorities, beside the public ones. */
public final class SandboxTrust {
  private static final String BUNDLE = "ca-bundle.pem";
  private static final String JAVA_STORE = "cacerts";
  private static final List<String> VARIABLES =
      List.of(
          "SSL_CERT_FILE",
          "CURL_CA_BUNDLE",
          "GIT_SSL_CAINFO",
          "NODE_EXTRA_CA_CERTS",
          "REQUESTS_CA_BUNDLE",
          "PIP_CERT",
          "CARGO_HTTP_CAINFO");
  private static final List<Path> MACHINE_BUNDLES =
      List.of(
          Path.of("/etc/ssl/certs/ca-certificates.crt"),
          Path.of("/etc/pki/tls/certs/ca-bundle.crt"),
          Path.of("/etc/ssl/ca-bundle.pem"));

  private final List<X509Certificate> company;
  private final Path folder;
  private boolean written;

  /** The folder is filled when it is first needed. */
  public SandboxTrust(CompanyNetwork network, Path folder) {
    this.company = network.authorities();
    this.folder = folder;
  }

  /** Changes nothing where the company has no authority of its own. */
  public SandboxSpec addTo(SandboxSpec spec) {
    if (company.isEmpty()) {
      return spec;
    }
    writeOnce();
    Map<String, String> environment = new HashMap<>(spec.environment());
    VARIABLES.forEach(name -> environment.putIfAbsent(name, SandboxPaths.TRUST + "/" + BUNDLE));
    environment.merge(
        "JAVA_TOOL_OPTIONS",
        "-Djavax.net.ssl.trustStore=" + SandboxPaths.TRUST + "/" + JAVA_STORE,
        (others, store) -> others + " " + store);
    List<Mount> mounts = new ArrayList<>(spec.mounts());
    mounts.add(new Mount(folder, SandboxPaths.TRUST, false));
    return new SandboxSpec(
        spec.run(),
        spec.command(),
        environment,
        mounts,
        spec.toolchain(),
        spec.standardInput(),
        spec.gatewaySocket(),
        spec.loopbackServices(),
        spec.limits(),
        spec.relays(),
        spec.placement());
  }

  public static String pem(List<X509Certificate> authorities) {
    StringBuilder text = new StringBuilder();
    try {
      for (X509Certificate authority : authorities) {
        text.append("-----BEGIN CERTIFICATE-----\n")
            .append(
                Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(authority.getEncoded()))
            .append("\n-----END CERTIFICATE-----\n");
      }
    } catch (CertificateException e) {
      throw new IllegalStateException("A certificate that was read cannot be written", e);
    }
    return text.toString();
  }

  private synchronized void writeOnce() {
    if (written) {
      return;
    }
    try {
      // Most of these variables replace a program's own list, so the files hold that too.
      List<X509Certificate> all = new ArrayList<>(company);
      MACHINE_BUNDLES.forEach(bundle -> all.addAll(read(bundle)));
      List<X509Certificate> authorities = Trust.besideTheJdks(all);
      ByteArrayOutputStream store = new ByteArrayOutputStream();
      Trust.store(authorities).store(store, "changeit".toCharArray());
      Files.createDirectories(folder);
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
      write(BUNDLE, pem(authorities).getBytes(US_ASCII));
      write(JAVA_STORE, store.toByteArray());
      written = true;
    } catch (IOException | GeneralSecurityException e) {
      throw Refusal.unavailable(
          "trust-not-written",
          "The certificates for sandboxes cannot be written to %s (%s)."
              .formatted(folder, e.getMessage()),
          "Check that the server may write there, and that the disk has room.",
          e);
    }
  }

  private static List<X509Certificate> read(Path bundle) {
    try (InputStream in = Files.newInputStream(bundle)) {
      return CertificateFactory.getInstance("X.509").generateCertificates(in).stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (IOException | CertificateException anotherDistribution) {
      return List.of();
    }
  }

  // The sandbox may be another user, whatever the server's umask.
  private void write(String name, byte[] bytes) throws IOException {
    Files.setPosixFilePermissions(
        Files.write(folder.resolve(name), bytes), PosixFilePermissions.fromString("rw-r--r--"));
  }
}
