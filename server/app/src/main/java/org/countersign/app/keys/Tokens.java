package org.countersign.app.keys;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.countersign.core.text.Printable;

/** The tokens of one PKCS#11 module, with one session each, used one call at a time. */
final class Tokens {
  /** A module's state is the process's, so there is one of these for each. */
  private static final Map<Path, Tokens> MODULES = new ConcurrentHashMap<>();

  private static final int KEY_BYTES = 32;

  /** {@code changed} is the PIN file's time, so that touching it allows another try. */
  record Login(String token, String pin, Path file, long changed) {
    @Override
    public String toString() {
      return token;
    }
  }

  private record Session(long handle, String pin) {}

  private final Path module;
  private final Cryptoki cryptoki;
  private final Map<String, Session> sessions = new HashMap<>();

  /** A token locks itself after a few wrong PINs, and a job tries again every few seconds. */
  private final Set<Login> rejected = new HashSet<>();

  private Tokens(Path module) {
    this.module = module;
    this.cryptoki = new Cryptoki(module);
  }

  static Tokens of(Path module) {
    try {
      return MODULES.computeIfAbsent(module.toRealPath(), Tokens::new);
    } catch (IOException e) {
      throw new SourceFault(
          "key-module-missing",
          "There is no PKCS#11 module " + module + ".",
          "install it, or correct `module`.",
          e);
    } catch (IllegalArgumentException e) {
      throw new SourceFault(
          "key-module-missing",
          "The file " + module + " does not load as a PKCS#11 module.",
          "set `module` to the token's library for this machine.",
          e);
    }
  }

  byte[] publicKey(Login login, String label) {
    byte[] point =
        in(
            login,
            session -> cryptoki.point(session, key(session, Cryptoki.PUBLIC_KEY, login, label)));
    // Some tokens give the bytes alone, and others a DER octet string.
    boolean wrapped = point.length == KEY_BYTES + 2 && point[0] == 4 && point[1] == KEY_BYTES;
    if (!wrapped && point.length != KEY_BYTES) {
      throw new SourceFault(
          "key-source-invalid",
          "The key %s is not on the curve Ed25519.".formatted(Printable.quoted(label)),
          "make one that is.");
    }
    return Arrays.copyOfRange(point, point.length - KEY_BYTES, point.length);
  }

  byte[] sign(Login login, String label, byte[] message) {
    return in(
        login,
        session ->
            cryptoki.sign(session, key(session, Cryptoki.PRIVATE_KEY, login, label), message));
  }

  private synchronized byte[] in(Login login, LongFunction<byte[]> work) {
    if (rejected.contains(login)) {
      throw wrongPin(login);
    }
    try {
      return once(login, work);
    } catch (SourceFault first) {
      if (rejected.contains(login)) {
        throw first;
      }
      // A session does not outlive its token's absence, and some modules see a new token only at a
      // start.
      sessions.clear();
      cryptoki.stop();
      return once(login, work);
    }
  }

  private byte[] once(Login login, LongFunction<byte[]> work) {
    try {
      return work.apply(session(login));
    } catch (Cryptoki.Failed e) {
      if (e.isAboutThePin()) {
        rejected.add(login);
        throw wrongPin(login);
      }
      throw new SourceFault(
          "key-token-failed",
          "The module %s failed: %s.".formatted(module, e.getMessage()),
          "check the token and the module's settings.",
          e);
    }
  }

  private long session(Login login) {
    Session open = sessions.get(login.token());
    if (open != null && open.pin().equals(login.pin())) {
      return open.handle();
    }
    if (open != null) {
      sessions.remove(login.token());
      cryptoki.close(open.handle());
    }
    cryptoki.start();
    List<Long> slots = cryptoki.slotsOf(login.token());
    if (slots.size() != 1) {
      throw new SourceFault(
          "key-token-missing",
          "The module has %s labelled %s."
              .formatted(
                  slots.isEmpty() ? "no token" : "several tokens", Printable.quoted(login.token())),
          "plug the token in, or correct `token`.");
    }
    long handle = cryptoki.logIn(slots.getFirst(), login.pin());
    sessions.put(login.token(), new Session(handle, login.pin()));
    return handle;
  }

  private long key(long session, long keyClass, Login login, String label) {
    List<Long> found = cryptoki.find(session, keyClass, label);
    if (found.size() != 1) {
      throw new SourceFault(
          "key-source-invalid",
          "The token %s has %s Ed25519 key pair labelled %s."
              .formatted(
                  Printable.quoted(login.token()),
                  found.isEmpty() ? "no" : "more than one",
                  Printable.quoted(label)),
          "give one pair that label, or correct `label`.");
    }
    return found.getFirst();
  }

  private static SourceFault wrongPin(Login login) {
    return new SourceFault(
        "key-pin-rejected",
        "The token %s rejects the PIN, or is locked.".formatted(Printable.quoted(login.token())),
        "put the right PIN into %s. It is not tried again until that file changes."
            .formatted(login.file()));
  }
}
