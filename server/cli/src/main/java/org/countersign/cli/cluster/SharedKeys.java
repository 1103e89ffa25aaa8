package org.countersign.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Refusal;

/** Wrapping keys as replicas share them: by {@code PURPOSE.ID}, in Base64. */
final class SharedKeys {
  private static final String PROVIDER = "provider";
  private static final List<String> PURPOSES =
      List.of(PROVIDER, "git", "signing", "sign-in", "notification", "answer");
  private static final String NAME = "[a-z-]+\\.[0-9]{4}-[0-9a-f]{16}";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SortedMap<String, String> keys = new TreeMap<>();

  private SharedKeys() {}

  static SharedKeys fresh() {
    return new SharedKeys().completed();
  }

  static SharedKeys of(Home home) throws IOException {
    SharedKeys shared = new SharedKeys();
    Path folder = home.wrappingKeys();
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.walk(folder.toRealPath(), 2)) {
        for (Path file : files.toList()) {
          String name = folder.toRealPath().relativize(file).toString().replace('/', '.');
          if (name.matches(NAME)) {
            shared.add(name, Files.readAllBytes(file));
          }
        }
      }
    }
    if (shared.keys.isEmpty()) {
      throw Refusal.notFound(
          "wrapping-key-missing",
          "%s holds no keys.".formatted(folder),
          "Name the home with --home, or leave --from-home out to get new keys.");
    }
    return shared.completed();
  }

  /** All that the gateway gets. */
  Map<String, String> forProviders() {
    return withPurpose(PROVIDER);
  }

  Map<String, String> others() {
    Map<String, String> others = new TreeMap<>(keys);
    others.keySet().removeAll(forProviders().keySet());
    return others;
  }

  /** A home makes a key at its first use, and a replica never does. */
  private SharedKeys completed() {
    for (String purpose : PURPOSES) {
      if (withPurpose(purpose).isEmpty()) {
        add(purpose + ".0001-" + HexFormat.of().formatHex(random(8)), random(32));
      }
    }
    return this;
  }

  private Map<String, String> withPurpose(String purpose) {
    Map<String, String> some = new TreeMap<>(keys);
    some.keySet().removeIf(name -> !name.startsWith(purpose + "."));
    return some;
  }

  private void add(String name, byte[] key) {
    keys.put(name, Base64.getEncoder().encodeToString(key));
  }

  private static byte[] random(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
