package org.countersign.app.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The keys that the operator has named in the home, each by a file {@code NAME.properties}. */
@Service
public final class KeySources {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
  private static final String SUFFIX = ".properties";
  private static final String OWNER = "organisation";
  private static final Set<String> OF_FILE = Set.of("file");
  private static final Set<String> OF_TOKEN = Set.of("module", "token", "label", "pin_file");

  private final Path folder;

  @Inject
  public KeySources(Home home) {
    this.folder = home.keySources();
  }

  public List<String> names() {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
        .filter(file -> file.endsWith(SUFFIX))
        .map(file -> file.substring(0, file.length() - SUFFIX.length()))
        .filter(NAME.asMatchPredicate())
        .sorted()
        .toList();
  }

  /** Those that name this organisation, and for the first also those that name none. */
  public List<String> namesFor(UUID organisation, boolean first) {
    return names().stream()
        .filter(source -> {
          String owner = ownerOf(source);
          return owner.isEmpty() ? first : owner.equalsIgnoreCase(organisation.toString());
        })
        .toList();
  }

  /** Another organisation's source gets the same answer as one that does not exist. */
  public static void requireAmong(List<String> names, String source) {
    if (!names.contains(source)) {
      throw Refusal.notFound(
          "key-source-unknown",
          "There is no key source named %s.".formatted(Printable.quoted(source)),
          (names.isEmpty() ? "" : "There are: " + String.join(", ", names) + ". ")
              + "The operator adds one as key-sources/NAME.properties in the home.");
    }
  }

  private String ownerOf(String source) {
    Properties settings = new Properties();
    try {
      settings.load(new StringReader(SourceFiles.text(folder.resolve(source + SUFFIX))));
      return settings.getProperty(OWNER, "").strip();
    } catch (IOException | IllegalArgumentException | SourceFault unreadable) {
      // Whoever tries it is told why it cannot be used.
      return "";
    }
  }

  /** The key that the source holds now, for the ledger of this origin. It has signed once. */
  public SigningKey open(String source, String origin) {
    requireAmong(names(), source);
    VerifierKey key =
        using(
            source,
            held -> {
              try {
                return VerifierKey.of(origin, held.publicKey());
              } catch (IllegalArgumentException e) {
                throw new SourceFault(
                    "key-source-invalid", "Its public key is damaged.", "make another pair.", e);
              }
            });
    SigningKey signing = holding(source, key);
    signing.sign("countersign-key-test/1\0".getBytes(UTF_8));
    return signing;
  }

  /** Touches the source only to sign, so that a team can be read while its token is away. */
  SigningKey holding(String source, VerifierKey key) {
    return SigningKey.heldElsewhere(
        key,
        message ->
            using(
                source,
                held -> {
                  byte[] signature = held.sign(message);
                  // One entry with a wrong signature would spoil the ledger for good.
                  if (!key.verifies(message, signature)) {
                    throw new SourceFault(
                        "key-source-changed",
                        "It does not sign with the key %s.".formatted(key.id()),
                        "put that key back. A new key needs a source of its own, and a rotation.");
                  }
                  return signature;
                }));
  }

  private <T> T using(String source, Function<KeySource, T> work) {
    try {
      return work.apply(read(folder.resolve(source + SUFFIX)));
    } catch (SourceFault fault) {
      throw fault.of(source);
    }
  }

  private KeySource read(Path file) {
    Properties settings = new Properties();
    try {
      settings.load(new StringReader(SourceFiles.text(file)));
      UnaryOperator<String> value = name -> settings.getProperty(name, "").strip();
      Function<String, Path> path = name -> folder.resolve(value.apply(name));
      Set<String> given =
          settings.stringPropertyNames().stream()
              .filter(name -> !name.equals(OWNER) && !value.apply(name).isEmpty())
              .collect(Collectors.toSet());
      if (given.equals(OF_FILE)) {
        return new KeyFile(path.apply("file"));
      }
      if (given.equals(OF_TOKEN)) {
        return new TokenKey(
            path.apply("module"),
            value.apply("token"),
            value.apply("label"),
            path.apply("pin_file"));
      }
      throw malformed(file, null);
    } catch (IOException | IllegalArgumentException e) {
      throw malformed(file, e);
    }
  }

  private static SourceFault malformed(Path file, @Nullable Exception cause) {
    return new SourceFault(
        "key-source-invalid",
        "The file " + file + " describes neither a key file nor a token.",
        "give it `file=` alone, or `module=`, `token=`, `label=` and `pin_file=`, each on a line.",
        cause);
  }
}
