package org.countersign.app.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Home;
import org.countersign.core.egress.CompanyNetwork;

/**
 * A proxy, and a fresh authority that is the second entry of a bundle and vouches for its hosts.
 */
public final class Company implements AutoCloseable {
  public final SSLContext serving;
  private final Squid squid;
  private final Path folder;

  public Company(Path folder) throws IOException, GeneralSecurityException {
    this.folder = folder;
    squid = new Squid(folder);
    TestTeam.run(
        folder,
        "sh",
        "-ec",
        """
        new='openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256'
        $new -subj /CN=Other -keyout other.key -out other.pem
        $new -subj '/CN=Corp Root' -keyout ca.key -out ca.pem
        $new -subj /CN=$0 -CA ca.pem -CAkey ca.key -keyout host.key -out host.pem \\
          -addext subjectAltName=DNS:$0,DNS:$1 -addext basicConstraints=CA:FALSE
        openssl pkcs12 -export -in host.pem -inkey host.key -out host.p12 -passout pass:changeit
        cat other.pem ca.pem | sed 's/$/\\r/' > bundle.pem
        """,
        Squid.HOST,
        Squid.OTHER_HOST);
    char[] password = "changeit".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(folder.resolve("host.p12").toFile(), password), password);
    serving = SSLContext.getInstance("TLS");
    serving.init(keys.getKeyManagers(), null, null);
  }

  /** All of a {@code network.conf}. */
  String settings() {
    return squid.settings(Squid.PASSWORD) + "ca_bundle=" + folder.resolve("bundle.pem");
  }

  public CompanyNetwork network() throws IOException {
    return network(Squid.PASSWORD, "ca_bundle=bundle.pem");
  }

  public CompanyNetwork network(String password, String furtherSettings) throws IOException {
    Home home = new Home(folder);
    Files.writeString(home.networkSettings(), squid.settings(password) + furtherSettings);
    return CompanyNetwork.of(home, Files::readAllBytes);
  }

  @Override
  public void close() throws IOException {
    squid.close();
  }
}
