package org.countersign.gateway;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Trusts the authorities of the JDK's own {@code cacerts}. The JVM's default would not do: an
 * application server points it at a store that holds its own sample certificate.
 */
final class JdkTrust implements Supplier<SSLContext> {
  static final Path STORE = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");

  private @Nullable SSLContext context;

  @Override
  public synchronized SSLContext get() {
    if (context == null) {
      try {
        context = trusting(KeyStore.getInstance(STORE.toFile(), (char[]) null));
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException("Cannot read the trust store " + STORE, e);
      }
    }
    return context;
  }

  static SSLContext trusting(KeyStore authorities) throws GeneralSecurityException {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(authorities);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
