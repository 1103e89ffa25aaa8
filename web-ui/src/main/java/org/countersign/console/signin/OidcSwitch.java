package org.countersign.console.signin;

import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import java.nio.file.Files;
import org.countersign.app.server.ServerHome;
import org.countersign.core.serving.ServerSettings;

/** Without an identity provider, Jakarta Security finds no mechanism, and so costs nothing. */
public class OidcSwitch implements Extension {
  void decide(@Observes ProcessAnnotatedType<OidcMechanism> mechanism) {
    if (ServerSettings.of(ServerHome.find(), Files::readAllBytes).oidc() == null) {
      mechanism.veto();
    }
  }
}
