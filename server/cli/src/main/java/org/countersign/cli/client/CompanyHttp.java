package org.countersign.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.http.HttpHost;
import org.apache.http.auth.AuthSchemeProvider;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.config.AuthSchemes;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.config.RegistryBuilder;
import org.apache.http.impl.auth.BasicSchemeFactory;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.HttpClientBuilder;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.Target;
import org.countersign.core.egress.UpstreamProxy;

/** The command line's way to another service, as {@code network.conf} sets it. */
public final class CompanyHttp {
  private CompanyHttp() {}

  /** A client for this URL's host, which follows no redirect. */
  public static HttpClientBuilder to(String url, CompanyNetwork network, int patienceMillis) {
    HttpClientBuilder http =
        HttpClientBuilder.create()
            .setSSLContext(trusting(network.authorities()))
            .disableRedirectHandling()
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setConnectTimeout(patienceMillis)
                    .setSocketTimeout(patienceMillis)
                    .build());
    UpstreamProxy proxy = network.proxy();
    if (proxy != null && Target.ofUrl(url).filter(proxy::carries).isPresent()) {
      HttpHost host = HttpHost.create("http://" + proxy.address());
      BasicCredentialsProvider credentials = new BasicCredentialsProvider();
      proxy
          .authorization()
          .map(basic ->
              new String(Base64.getDecoder().decode(basic.substring("Basic ".length())), UTF_8)
                  .split(":", 2))
          .ifPresent(pair ->
              credentials.setCredentials(
                  new AuthScope(host), new UsernamePasswordCredentials(pair[0], pair[1])));
      // By default, the client spells a password in ASCII.
      http.setProxy(host)
          .setDefaultCredentialsProvider(credentials)
          .setDefaultAuthSchemeRegistry(
              RegistryBuilder.<AuthSchemeProvider>create()
                  .register(AuthSchemes.BASIC, new BasicSchemeFactory(UTF_8))
                  .build());
    }
    return http;
  }

  private static SSLContext trusting(List<X509Certificate> company) {
    try {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init((KeyStore) null);
      List<X509Certificate> all = new ArrayList<>(company);
      all.addAll(List.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()));
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      for (X509Certificate authority : all) {
        store.setCertificateEntry("authority-" + store.size(), authority);
      }
      trust.init(store);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      return tls;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot read the JDK's trust store.", e);
    }
  }
}
