package org.countersign.console.signin;

import java.io.Serializable;
import org.countersign.app.oidc.Oidc;
import org.countersign.app.oidc.OidcSession;

/** Renews for one request at a time, since a provider may take each refresh token only once. */
final class KeptSession implements Serializable {
  private static final long serialVersionUID = 1L;

  private OidcSession session;

  KeptSession(OidcSession session) {
    this.session = session;
  }

  synchronized OidcSession renewed(Oidc oidc) {
    session = oidc.renewed(session);
    return session;
  }

  synchronized OidcSession current() {
    return session;
  }
}
