package org.countersign.core.serving;

import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.countersign.core.Home;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * What the operator wrote in {@code server.conf}.
 *
 * @param publicUrl the address that people type, with no slash at its end
 * @param listen an IPv4 address
 * @param requestsPerMinute for each person
 */
public record ServerSettings(
    @Nullable URI publicUrl,
    String listen,
    int requestsPerMinute,
    boolean invitations,
    @Nullable OidcSettings oidc) {
  public static final ServerSettings DEFAULT =
      new ServerSettings(null, "127.0.0.1", 12_000, true, null);

  /**
   * Reads the home's settings, if it has any.
   *
   * @throws Refusal with the code {@code bad-server-setting}
   */
  public static ServerSettings of(Home home, CompanyNetwork.Disk disk) {
    Path file = home.serverSettings();
    try {
      return new ServerFile(file.toString(), disk)
          .read(TextFile.decode(disk.read(file), file.toString()));
    } catch (NoSuchFileException e) {
      return DEFAULT;
    } catch (IOException e) {
      throw new Place(file.toString(), 0)
          .refusal(
              ServerFile.CODE,
              "it cannot be read.",
              "Make it a file that the server's user may read.");
    }
  }

  /** Of a text that names no other file. */
  public static ServerSettings parse(String text, String fileName) {
    return new ServerFile(
            fileName,
            other -> {
              throw new NoSuchFileException(other.toString());
            })
        .read(text);
  }

  /** Empty, or such as {@code /countersign}. */
  public String subPath() {
    return publicUrl == null ? "" : publicUrl.getRawPath();
  }

  public boolean isBehindTls() {
    return publicUrl != null && publicUrl.getScheme().equals("https");
  }

  public String describe() {
    return "on %s%s; sign-in %s"
        .formatted(
            listen,
            publicUrl == null ? "" : " as " + publicUrl,
            oidc == null ? "by links" : "at " + oidc.issuer());
  }
}
