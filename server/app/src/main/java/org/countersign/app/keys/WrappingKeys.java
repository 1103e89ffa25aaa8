package org.countersign.app.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.naturalOrder;

import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.KDF;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.HKDFParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.countersign.app.Service;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts what the database must not hold in the clear, with AES-256-GCM keys kept as files: a
 * home's own as {@code PURPOSE/ID}, and those that replicas share as {@code PURPOSE.ID}.
 */
@Service
public final class WrappingKeys {
  /**
   * A generation, of which the highest wraps, and a random part, so that a key made after one was
   * lost is never taken for it. The id is also the file's name.
   */
  private static final Pattern ID = Pattern.compile("[0-9]{4}-[0-9a-f]{16}");

  private static final Pattern SHARED = Pattern.compile("[a-z_-]+\\." + ID.pattern());
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final String RESTORE = "Restore the home's `keys` folder from a backup.";

  private final SecureRandom random = new SecureRandom();
  private final Path root;

  @Inject
  public WrappingKeys(Home home) {
    this.root = home.wrappingKeys();
  }

  /** {@code context} says whose secret it is: the result opens under no other. */
  public Wrapped wrap(KeyPurpose purpose, byte[] plain, String context) {
    String id = currentId(purpose);
    byte[] nonce = randomBytes(NONCE_BYTES);
    try {
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, key(purpose, id), nonce, context).doFinal(plain);
      return new Wrapped(
          id, ByteBuffer.allocate(NONCE_BYTES + sealed.length).put(nonce).put(sealed).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM.", e);
    }
  }

  public byte[] unwrap(KeyPurpose purpose, Wrapped wrapped, String context) {
    byte[] bytes = wrapped.bytes();
    if (!ID.matcher(wrapped.keyId()).matches() || bytes.length < NONCE_BYTES + TAG_BYTES) {
      throw altered(purpose);
    }
    byte[] nonce = Arrays.copyOf(bytes, NONCE_BYTES);
    try {
      return cipher(Cipher.DECRYPT_MODE, key(purpose, wrapped.keyId()), nonce, context)
          .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
    } catch (AEADBadTagException e) {
      throw altered(purpose);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM.", e);
    }
  }

  /** A secret for this context, which all who hold the same newest key arrive at. */
  public byte[] derive(KeyPurpose purpose, String context) {
    try {
      return KDF.getInstance("HKDF-SHA256")
          .deriveData(
              HKDFParameterSpec.ofExtract()
                  .addIKM(key(purpose, currentId(purpose)))
                  .thenExpand(context.getBytes(UTF_8), KEY_BYTES));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has HKDF.", e);
    }
  }

  /** Whether the keys were handed to this server, as to each of its replicas. */
  public boolean areShared() {
    return !sharedNames().isEmpty();
  }

  /** Oldest first. The last is the one that wraps. */
  public List<String> ids(KeyPurpose purpose) {
    String prefix = purpose.word() + ".";
    String[] own =
        root.resolve(purpose.word()).toFile().list((_, name) -> ID.matcher(name).matches());
    return Stream.concat(
            own == null ? Stream.empty() : Stream.of(own),
            sharedNames().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length())))
        .sorted()
        .toList();
  }

  /** Adds a generation to a home's own keys, if it has any. The earlier ones go on opening. */
  public synchronized void advance(KeyPurpose purpose) throws IOException {
    List<String> ids = ids(purpose);
    if (!ids.isEmpty() && !areShared()) {
      int generation = Integer.parseInt(ids.getLast().substring(0, 4)) + 1;
      String id =
          String.format(
              Locale.ROOT, "%04d-%s", generation, HexFormat.of().formatHex(randomBytes(8)));
      PrivateFiles.write(root.resolve(purpose.word()), id, randomBytes(KEY_BYTES));
    }
  }

  /** A new key is on disk before anything is wrapped with it. */
  private synchronized String currentId(KeyPurpose purpose) {
    List<String> shared = sharedNames();
    if (!shared.isEmpty()) {
      // A key that one replica made would be lost to the others, and with its pod.
      String prefix = purpose.word() + ".";
      return shared.stream()
          .filter(name -> name.startsWith(prefix))
          .map(name -> name.substring(prefix.length()))
          .max(naturalOrder())
          .orElseThrow(() -> missing(root.resolve(prefix + "*"), null));
    }
    Path folder = root.resolve(purpose.word());
    try {
      PrivateFiles.createFolder(folder);
      Optional<String> newest;
      try (Stream<Path> files = Files.list(folder)) {
        newest =
            files
                .map(file -> file.getFileName().toString())
                .filter(ID.asMatchPredicate())
                .max(naturalOrder());
      }
      if (newest.isPresent()) {
        return newest.get();
      }
      String id = "0001-" + HexFormat.of().formatHex(randomBytes(8));
      PrivateFiles.write(folder, id, randomBytes(KEY_BYTES));
      return id;
    } catch (IOException e) {
      throw Refusal.unavailable(
          "wrapping-key-unwritable",
          "A wrapping key cannot be kept in " + folder + ": " + e + ".",
          "Check the folder's owner and the free space on its disk.",
          e);
    }
  }

  private byte[] key(KeyPurpose purpose, String id) {
    Path shared = root.resolve(purpose.word() + "." + id);
    Path file = Files.exists(shared) ? shared : root.resolve(purpose.word()).resolve(id);
    try {
      byte[] key = Files.readAllBytes(file);
      if (key.length != KEY_BYTES) {
        throw Refusal.unavailable(
            "wrapping-key-unreadable", "The wrapping key " + file + " is damaged.", RESTORE);
      }
      return key;
    } catch (NoSuchFileException e) {
      throw missing(areShared() ? shared : file, e);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "wrapping-key-unreadable",
          "The wrapping key " + file + " cannot be read: " + e + ".",
          "Let the server's user read it.",
          e);
    }
  }

  private List<String> sharedNames() {
    String[] names = root.toFile().list((_, name) -> SHARED.matcher(name).matches());
    return names == null ? List.of() : List.of(names);
  }

  private static Refusal missing(Path file, @Nullable Throwable cause) {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE,
        "wrapping-key-missing",
        "The wrapping key " + file + " is missing, and what it protects cannot be read.",
        RESTORE,
        cause);
  }

  private byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private static Cipher cipher(int mode, byte[] key, byte[] nonce, String context)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BYTES * 8, nonce));
    cipher.updateAAD(context.getBytes(UTF_8));
    return cipher;
  }

  private static Refusal altered(KeyPurpose purpose) {
    return Refusal.unavailable(
        "wrapped-value-altered",
        "A stored %s secret does not open: it was changed, or copied from another row."
            .formatted(purpose.word()),
        "Find out who changed the database, and restore it together with the home's keys.");
  }
}
