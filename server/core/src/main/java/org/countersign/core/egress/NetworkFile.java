package org.countersign.core.egress;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Setting;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** Reads {@code network.conf}. A refusal quotes no line that could hold the password. */
final class NetworkFile {
  static final String CODE = "bad-network-setting";

  private static final String PASSWORD_FILE = "proxy_password_file";
  private static final List<String> KEYS =
      List.of("proxy", "proxy_user", "proxy_password", PASSWORD_FILE, "no_proxy", "ca_bundle");
  private static final Pattern ENTRY = Pattern.compile("[^,\\s]+");
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*(-----END CERTIFICATE-----)?");
  private static final byte DER_SEQUENCE = 0x30;

  private final Path file;
  private final CompanyNetwork.Disk disk;
  private final Map<String, Setting> single = new HashMap<>();
  private final List<Bypass> bypass = new ArrayList<>();
  private final List<X509Certificate> authorities = new ArrayList<>();

  NetworkFile(Path file, CompanyNetwork.Disk disk) {
    this.file = file;
    this.disk = disk;
  }

  CompanyNetwork read(String text) {
    Setting.in(text, file.toString(), CODE, KEYS).forEach(this::take);
    return new CompanyNetwork(proxy(), authorities.stream().distinct().toList());
  }

  private void take(Setting setting) {
    String key = setting.key();
    if (!key.equals("proxy_password")) {
      setting.requireBare();
    }
    if (key.equals("no_proxy")) {
      ENTRY.matcher(setting.value()).results().forEach(e -> bypass.add(bypass(e.group(), setting)));
      return;
    }
    setting.requireValue();
    if (key.equals("ca_bundle")) {
      authorities.addAll(bundle(setting));
    } else if (key.equals(PASSWORD_FILE)) {
      String password = SecretFile.read(disk, file, setting.value(), setting.place(), CODE);
      take(new Setting("proxy_password", password.strip(), setting.place(), CODE));
    } else {
      setting.putOnce(single);
    }
  }

  private static Bypass bypass(String entry, Setting setting) {
    return Bypass.parse(entry)
        .orElseThrow(() ->
            setting.bad(
                "the entry %s of no_proxy cannot be read.".formatted(Printable.quoted(entry)),
                "Write a name, an address or a range, as in .corp.example, 10.0.0.5 or"
                    + " 2001:db8::/32."));
  }

  private @Nullable UpstreamProxy proxy() {
    Setting proxy = single.get("proxy");
    Setting user = single.get("proxy_user");
    Setting password = single.get("proxy_password");
    if (user == null && password != null) {
      throw password.bad("proxy_password needs proxy_user.", "Add it.");
    }
    if (user != null && (proxy == null || password == null)) {
      throw user.bad("proxy_user needs proxy and proxy_password.", "Add what is missing.");
    }
    if (user != null && user.value().contains(":")) {
      throw user.bad("proxy_user holds a colon.", "Put the password in proxy_password.");
    }
    if (proxy == null) {
      return null;
    }
    Target address = address(proxy);
    return bypass.contains(new Bypass.Everything())
        ? null
        : new UpstreamProxy(
            address,
            user == null ? "" : user.value(),
            password == null ? "" : password.value(),
            bypass);
  }

  private static Target address(Setting proxy) {
    if (proxy.value().contains("@")) {
      throw proxy.bad(
          "proxy holds a user or a password.", "Move them to proxy_user and proxy_password.");
    }
    return Target.parse(proxy.value().replaceAll("(?i)^http://|/$", ""), 0)
        .orElseThrow(() ->
            proxy.bad(
                "proxy is not an http:// address with a port.",
                "Write it as in http://proxy.corp.example:3128. It serves https:// hosts too."));
  }

  private List<X509Certificate> bundle(Setting setting) {
    String named = "ca_bundle " + Printable.line(setting.value());
    try {
      byte[] bytes = disk.read(file.resolveSibling(setting.value()));
      if (bytes.length > 1 && bytes[0] == DER_SEQUENCE && bytes[1] < 0) {
        return List.of(certificate(bytes));
      }
      List<X509Certificate> found = new ArrayList<>();
      String text = TextFile.decode(bytes, setting.value());
      for (MatchResult block : CERTIFICATE.matcher(text).results().toList()) {
        found.add(certificate(block.group().getBytes(US_ASCII)));
      }
      if (found.isEmpty()) {
        throw new CertificateException("It is empty");
      }
      return found;
    } catch (IOException | InvalidPathException e) {
      throw setting.bad(named + " cannot be read.", "Name a file that the server's user may read.");
    } catch (CertificateException e) {
      throw setting.bad(
          named + " holds no certificate, or a damaged one.",
          "Export the authority's certificate again, as PEM.");
    }
  }

  private static X509Certificate certificate(byte[] bytes) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(bytes));
  }
}
