package org.countersign.cli.login;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.Logins;
import org.countersign.cli.client.PlainCalls;
import org.countersign.cli.client.SavedLogin;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import picocli.CommandLine.Command;

/** {@code logout}. */
@Command(name = "logout", description = "End your sign-in to the server that --server names.")
public final class LogoutCommand implements Callable<Integer> {
  private final Invocation invocation;

  LogoutCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    Logins logins = new Logins(invocation);
    SavedLogin login = logins.read().orElse(null);
    logins.forget();
    Output output = invocation.output();
    boolean revoked = login != null && revoke(login);
    if (login != null && !revoked) {
      output.progress(
          "The identity provider could not be told, so the sign-in lasts there until it expires.");
    }
    output.result(
        Map.of("signed_out", login != null, "revoked", revoked),
        () -> output.line(login == null ? "You were not signed in." : "You are signed out."));
    return 0;
  }

  private static boolean revoke(SavedLogin login) {
    if (login.revocationEndpoint() == null || login.refreshToken() == null) {
      return false;
    }
    try {
      return !PlainCalls.post(
              login.revocationEndpoint(),
              Map.of("client_id", login.clientId(), "token", login.refreshToken()))
          .has("error");
    } catch (Refusal unreachable) {
      return false;
    }
  }
}
