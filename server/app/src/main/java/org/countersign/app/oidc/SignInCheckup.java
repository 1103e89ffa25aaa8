package org.countersign.app.oidc;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.doctor.Checkup;
import org.countersign.app.people.Caller;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.serving.ServerSettings;
import org.countersign.gateway.Uplink;

/** Whether people can sign in, and over what kind of connection. */
@Service
final class SignInCheckup implements Checkup {

  private final ServerSettings settings;
  private final Uplink uplink;
  private final Clock clock;

  @Inject
  SignInCheckup(ServerSettings settings, Uplink uplink, Clock clock) {
    this.settings = settings;
    this.uplink = uplink;
    this.clock = clock;
  }

  @Override
  public String subject() {
    return "sign-in";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    OidcSettings oidc = settings.oidc();
    return oidc == null ? List.of(transport()) : List.of(transport(), provider(oidc));
  }

  private Check transport() {
    if (settings.isBehindTls()) {
      return Check.pass(
          subject(), "People sign in over TLS, at %s.".formatted(settings.publicUrl()));
    }
    boolean local =
        settings.listen().startsWith("127.")
            && (settings.publicUrl() == null
                || OidcSettings.isConfidential(settings.publicUrl().toString()));
    return local
        ? Check.pass(subject(), "The server listens on this machine alone.")
        : Check.warn(
            subject(),
            "Sessions and tokens may cross the network without TLS.",
            "Put the server behind a proxy with TLS, and name its https address as public_url in server.conf.");
  }

  private Check provider(OidcSettings oidc) {
    String name = "identity provider";
    try {
      new IdentityProvider(oidc, uplink, clock)
          .probe(settings.publicUrl() + OidcSettings.CALLBACK_PATH);
      return Check.pass(
          name,
          "%s answers, lists its keys and does not refuse the client's secret."
              .formatted(oidc.issuer()));
    } catch (Refusal down) {
      return Check.fail(
          name,
          down.reason() + (down.getCause() == null ? "" : "\n" + down.getCause().getMessage()),
          "Check that it is up, and the oidc_ lines of server.conf.");
    }
  }
}
