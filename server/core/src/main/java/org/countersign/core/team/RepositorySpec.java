package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.danger.TrustLevel;
import org.countersign.core.sandbox.NamedService;
import org.countersign.core.task.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * A repository of the team file.
 *
 * @param url a remote's address, an absolute path, or the {@link #keptUrl} of its name
 * @param gate empty for none, which only a repository that the server keeps may have
 * @param hostKey lines as in known_hosts, with or without the host's name
 * @param branch null for the remote's own default
 * @param image for setup, gate and the bots that name none; null for the installation's
 * @param gateTimeout for the setup command too
 * @param services for the gate command
 * @param trustLevel null for auto
 * @param gates by name, for the changes to some paths
 * @param evidenceNotes whether evidence is also pushed, as git notes
 * @param forge with one, a change is merged by a pull request
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RepositorySpec(
    String name,
    String url,
    @Nullable String credentialSecret,
    @Nullable String hostKey,
    @Nullable String branch,
    Delivery.Mode deliver,
    List<String> toolchain,
    @Nullable String image,
    @Nullable String setup,
    List<String> network,
    String gate,
    List<String> gateFiles,
    Duration gateTimeout,
    @Nullable GateLimits gateLimits,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<NamedService> services,
    @Nullable DataClass dataClass,
    @Nullable TrustLevel trustLevel,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> protectedPaths,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> sensitivePaths,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, PathGate> gates,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean evidenceNotes,
    @Nullable ForgeSpec forge) {
  public static final Duration DEFAULT_GATE_TIMEOUT = Duration.ofMinutes(20);
  private static final String KEPT = "kept://";

  public RepositorySpec {
    toolchain = List.copyOf(toolchain);
    network = List.copyOf(network);
    gateFiles = List.copyOf(gateFiles);
    services = services == null ? List.of() : List.copyOf(services);
    protectedPaths = protectedPaths == null ? List.of() : List.copyOf(protectedPaths);
    sensitivePaths = sensitivePaths == null ? List.of() : List.copyOf(sensitivePaths);
    gates = gates == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(gates));
  }

  public RepositorySpec(
      String name,
      String url,
      @Nullable String credentialSecret,
      @Nullable String hostKey,
      @Nullable String branch,
      Delivery.Mode deliver,
      List<String> toolchain,
      @Nullable String setup,
      List<String> network,
      String gate,
      List<String> gateFiles,
      Duration gateTimeout,
      @Nullable GateLimits gateLimits) {
    this(
        name,
        url,
        credentialSecret,
        hostKey,
        branch,
        deliver,
        toolchain,
        null,
        setup,
        network,
        gate,
        gateFiles,
        gateTimeout,
        gateLimits,
        List.of(),
        null,
        null,
        List.of(),
        List.of(),
        Map.of(),
        false,
        null);
  }

  /** No team file can spell it, so nothing but the name leads to what the server keeps. */
  public static String keptUrl(String name) {
    return KEPT + name.toLowerCase(Locale.ROOT);
  }

  /** Whether the server keeps it, in the place of a remote. */
  @JsonIgnore
  public boolean isKept() {
    return url.startsWith(KEPT);
  }

  /** Whether it is a folder on the server's own machine. */
  @JsonIgnore
  public boolean isLocal() {
    return url.startsWith("/") || url.startsWith("file:");
  }

  /** Its forge, if its credential is the private key of an App there. */
  public Optional<ForgeSpec> app() {
    return Optional.ofNullable(forge)
        .filter(each -> each.appId() != null && each.tokenSecret().equals(credentialSecret));
  }

  /** The names of the secrets that it and its forge need. */
  public List<String> secrets() {
    return Stream.concat(
            Stream.ofNullable(credentialSecret),
            Stream.ofNullable(forge).flatMap(each -> each.secrets().stream()))
        .toList();
  }

  public RepositorySpec named(String other) {
    return new RepositorySpec(
        other,
        url,
        credentialSecret,
        hostKey,
        branch,
        deliver,
        toolchain,
        image,
        setup,
        network,
        gate,
        gateFiles,
        gateTimeout,
        gateLimits,
        services,
        dataClass,
        trustLevel,
        protectedPaths,
        sensitivePaths,
        gates,
        evidenceNotes,
        forge);
  }
}
