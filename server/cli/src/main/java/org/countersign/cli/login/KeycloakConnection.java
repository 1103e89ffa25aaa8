package org.countersign.cli.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.client.Client;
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
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.HttpClientBuilder;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.Target;
import org.countersign.core.egress.UpstreamProxy;
import org.jboss.resteasy.client.jaxrs.engines.ApacheHttpClient43Engine;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.keycloak.admin.client.JacksonProvider;

/** The admin client's way to Keycloak, as {@code network.conf} sets it. */
final class KeycloakConnection {
  private static final int PATIENCE_MILLIS = 60_000;

  private KeycloakConnection() {}

  @SuppressWarnings("removal") // The admin client fixes this version, and uses the same engine.
  static Client to(String url, CompanyNetwork network) {
    HttpClientBuilder http =
        HttpClientBuilder.create()
            .setSSLContext(trusting(network.authorities()))
            .disableRedirectHandling()
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setConnectTimeout(PATIENCE_MILLIS)
                    .setSocketTimeout(PATIENCE_MILLIS)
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
      http.setProxy(host).setDefaultCredentialsProvider(credentials);
    }
    return new ResteasyClientBuilderImpl()
        .httpEngine(new ApacheHttpClient43Engine(http.build(), true))
        .register(JacksonProvider.class, 100)
        .build();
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
