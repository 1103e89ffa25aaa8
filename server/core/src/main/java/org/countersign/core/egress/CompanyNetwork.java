package org.countersign.core.egress;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * How the installation reaches other machines, as its operator wrote in the home.
 *
 * @param authorities the company's own, trusted beside the public ones
 */
public record CompanyNetwork(@Nullable UpstreamProxy proxy, List<X509Certificate> authorities) {
  public static final CompanyNetwork NONE = new CompanyNetwork(null, List.of());

  /** Reads a file whole. */
  @FunctionalInterface
  public interface Disk {
    byte[] read(Path file) throws IOException;
  }

  public CompanyNetwork {
    authorities = List.copyOf(authorities);
  }

  /**
   * Reads the home's settings, if it has any.
   *
   * @throws Refusal with the code {@code bad-network-setting}
   */
  public static CompanyNetwork of(Home home, Disk disk) {
    Path file = home.networkSettings();
    try {
      return new NetworkFile(file, disk).read(TextFile.decode(disk.read(file), file.toString()));
    } catch (NoSuchFileException e) {
      return NONE;
    } catch (IOException e) {
      throw new Place(file.toString(), 0)
          .refusal(
              NetworkFile.CODE,
              "it cannot be read.",
              "Make it a file that the server's user may read.");
    }
  }

  public String describe() {
    return (proxy == null ? "no proxy" : "through the proxy at " + proxy)
        + (authorities.isEmpty() ? "" : "; private authorities: " + authorities.size());
  }
}
