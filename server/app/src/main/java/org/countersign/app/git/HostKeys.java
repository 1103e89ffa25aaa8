package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.countersign.core.Refusal;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.sshd.ServerKeyDatabase;
import org.jspecify.annotations.Nullable;

/** The keys that one SSH host may show. Nothing is learnt on first use, and nothing is written. */
final class HostKeys implements ServerKeyDatabase {
  private static final Pattern BARE_KEY = Pattern.compile("(ssh-|ecdsa-)\\S+\\s+AAAA.*");

  private final List<PublicKey> trusted = new ArrayList<>();
  private final List<PublicKey> revoked = new ArrayList<>();
  private final Problems problems;
  private final String source;
  private volatile @Nullable PublicKey refused;

  HostKeys(Remote remote, URIish uri, Path knownHosts, Problems problems) throws IOException {
    this.problems = problems;
    String given = Objects.requireNonNullElse(remote.hostKey(), "");
    boolean fromTeam = !given.isBlank();
    source = fromTeam ? "`host_key`" : "the server user's known_hosts";
    String text =
        !fromTeam && Files.isReadable(knownHosts)
            ? new String(Files.readAllBytes(knownHosts), UTF_8)
            : given;
    List<String> lines = text.replace("\ufeff", "").lines().map(String::strip).toList();
    String host = uri.getHost().replaceAll("^\\[|]$", "");
    for (int i = 0; i < lines.size(); i++) {
      try {
        add(lines.get(i).replace('\t', ' '), host, uri.getPort() > 0 ? uri.getPort() : 22);
      } catch (IOException | GeneralSecurityException | RuntimeException e) {
        // Like ssh, pass over a line of known_hosts that cannot be read.
        if (fromTeam) {
          throw problems.refused(
              "host-key-unknown",
              "has a `host_key` whose line %d is not a host key".formatted(i + 1),
              "Give lines as ssh-keyscan prints them, or as \"type base64\".");
        }
      }
    }
  }

  private void add(String line, String host, int port)
      throws IOException, GeneralSecurityException {
    if (line.isEmpty() || line.startsWith("#")) {
      return;
    }
    if (BARE_KEY.matcher(line).matches()) {
      trusted.add(key(PublicKeyEntry.parsePublicKeyEntry(line)));
      return;
    }
    KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(line);
    if (entry.isHostMatch(host, port)) {
      if (entry.getMarker() == null) {
        trusted.add(key(entry.getKeyEntry()));
      } else if (entry.getMarker().equals("revoked")) {
        revoked.add(key(entry.getKeyEntry()));
      }
    }
  }

  private static PublicKey key(PublicKeyEntry entry) throws IOException, GeneralSecurityException {
    return entry.resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.FAILING);
  }

  @Override
  public List<PublicKey> lookup(String address, InetSocketAddress remote, Configuration config) {
    return trusted;
  }

  @Override
  public boolean accept(
      String address,
      InetSocketAddress remote,
      PublicKey shown,
      Configuration config,
      @Nullable CredentialsProvider provider) {
    PublicKey key =
        shown instanceof OpenSshCertificate certificate ? certificate.getCertPubKey() : shown;
    if (holds(trusted, key) && !holds(revoked, key)) {
      return true;
    }
    refused = key;
    return false;
  }

  /** Why the host was turned down, if it was. */
  Optional<Refusal> refusal() {
    PublicKey key = refused;
    if (key == null) {
      return Optional.empty();
    }
    String fingerprint = KeyUtils.getFingerPrint(key);
    if (holds(revoked, key)) {
      return Optional.of(
          problems.refused(
              "host-key-unknown",
              "showed the host key %s, which is revoked in %s".formatted(fingerprint, source),
              "Ask the host's administrator for its new key."));
    }
    String finding = trusted.isEmpty() ? "is not in" : "differs from the one in";
    return Optional.of(
        problems.refused(
            "host-key-unknown",
            "showed the host key %s, which %s %s".formatted(fingerprint, finding, source),
            "If the host's administrator confirms that fingerprint, add this to the repository in the team file: host_key: \"%s\""
                .formatted(PublicKeyEntry.toString(key))));
  }

  private static boolean holds(List<PublicKey> keys, PublicKey key) {
    return keys.stream().anyMatch(known -> KeyUtils.compareKeys(known, key));
  }
}
