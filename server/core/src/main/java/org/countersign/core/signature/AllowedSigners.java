package org.countersign.core.signature;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;

/** OpenSSH's {@code allowed_signers} file. */
public final class AllowedSigners {
  public static final int MAX_BYTES = 1 << 20;

  private final List<AllowedSigner> lines = new ArrayList<>();
  private final List<Refusal> passedOver = new ArrayList<>();

  /**
   * A line that cannot be read trusts nobody, as in OpenSSH. {@code zone} is for times without Z.
   */
  public AllowedSigners(String text, String fileName, ZoneId zone) {
    List<String> all = TextFile.normalise(text).lines().toList();
    for (int i = 0; i < all.size(); i++) {
      String line = all.get(i).replaceAll("\\h", " ").strip();
      try {
        if (!line.isEmpty() && !line.startsWith("#")) {
          lines.add(AllowedSigner.parse(line, zone));
        }
      } catch (Refusal e) {
        passedOver.add(new Place(fileName, i + 1).refusal("bad-signers", e.reason(), e.remedy()));
      }
    }
  }

  public boolean isEmpty() {
    return lines.isEmpty();
  }

  /** Why each line that cannot be read was passed over. */
  public List<Refusal> passedOver() {
    return List.copyOf(passedOver);
  }

  /** Whether a line names the signer in full. A wildcard names nobody. */
  public boolean lists(String name) {
    return lines.stream().anyMatch(line -> line.names(name));
  }

  /** The keys with which the signer may sign in this namespace at this time. */
  public Set<SshKey> keys(String name, String namespace, Instant now) {
    return linesFor(name, namespace)
        .filter(line -> !now.isBefore(line.validAfter()) && !now.isAfter(line.validBefore()))
        .map(AllowedSigner::key)
        .collect(toUnmodifiableSet());
  }

  /** The keys whose {@code valid-before} has passed, unless another line still allows them. */
  public Set<SshKey> lapsedKeys(String name, String namespace, Instant now) {
    Set<SshKey> current = keys(name, namespace, now);
    return linesFor(name, namespace)
        .filter(line -> now.isAfter(line.validBefore()) && !current.contains(line.key()))
        .map(AllowedSigner::key)
        .collect(toUnmodifiableSet());
  }

  private Stream<AllowedSigner> linesFor(String name, String namespace) {
    return lines.stream().filter(line -> line.names(name) && line.signsIn(namespace));
  }
}
