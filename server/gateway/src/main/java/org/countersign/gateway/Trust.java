package org.countersign.gateway;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.countersign.core.text.Printable;

/**
 * Trusts the authorities of the JDK's own {@code cacerts}, and the company's. The JVM's default
 * would not do: an application server points it at a store that holds its own sample certificate.
 */
final class Trust extends X509ExtendedTrustManager {
  private static final Path JDK_STORE =
      Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");

  private final X509ExtendedTrustManager checker;
  private final SSLContext context;

  Trust(List<X509Certificate> company) {
    try {
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store(besideTheJdks(company)));
      checker = (X509ExtendedTrustManager) factory.getTrustManagers()[0];
      context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {this}, null);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot read the trust store " + JDK_STORE, e);
    }
  }

  static List<X509Certificate> besideTheJdks(List<X509Certificate> others)
      throws IOException, GeneralSecurityException {
    KeyStore jdk = KeyStore.getInstance(JDK_STORE.toFile(), (char[]) null);
    List<X509Certificate> all = new ArrayList<>(others);
    for (String alias : Collections.list(jdk.aliases())) {
      if (jdk.getCertificate(alias) instanceof X509Certificate certificate) {
        all.add(certificate);
      }
    }
    return all.stream().distinct().toList();
  }

  /** In the one format that every Java reads without a password. */
  static KeyStore store(List<X509Certificate> authorities)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    return store;
  }

  SSLContext context() {
    return context;
  }

  /** A refusal names the issuer, which tells an operator whose certificate to ask for. */
  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    try {
      checker.checkServerTrusted(chain, type, socket);
    } catch (CertificateException e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      String issuer = chain[chain.length - 1].getIssuerX500Principal().getName();
      throw new CertificateException(
          Printable.clip(Printable.line("issued by " + issuer + ": " + root.getMessage()), 500));
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checker.checkServerTrusted(chain, type, engine);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    checker.checkServerTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    checker.checkClientTrusted(chain, type, socket);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checker.checkClientTrusted(chain, type, engine);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    checker.checkClientTrusted(chain, type);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return checker.getAcceptedIssuers();
  }
}
