package org.countersign.app.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.Changed;
import org.countersign.core.text.TextFile;

/** Sets secrets. A new value is a new key, so it waits, unused, until it is approved. */
@Service
public final class SecretChanges {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");
  private static final int LONGEST = 65_536;

  private final Database database;
  private final Decisions decisions;
  private final Requests requests;
  private final Secrets secrets;

  @Inject
  SecretChanges(Database database, Decisions decisions, Requests requests, Secrets secrets) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
    this.secrets = secrets;
  }

  public Changed set(Caller caller, String teamName, String name, String typed) {
    if (!NAME.matcher(name).matches()) {
      throw invalid(
          "That cannot be a secret's name.",
          "Use letters, digits and underscores, as in MAIN_KEY.");
    }
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          KeyPurpose purpose = Secrets.purposeOf(team.policy(), name);
          String value = checked(typed, purpose);
          String request = requests.ask(team, caller, new Terms.Secret(name), Map.of());
          secrets.store(tx, team.id(), waiting(name, request), purpose, value.getBytes(UTF_8));
          return requests.approveIfAlone(team, caller, request);
        });
  }

  /** The value as it is stored and sent. */
  public static String checked(String typed, KeyPurpose purpose) {
    String value = TextFile.normalise(typed).strip();
    if (value.isEmpty() || value.length() > LONGEST) {
      throw invalid("The value is empty, or longer than 64 KiB.", "Give the key or token alone.");
    }
    if (purpose == KeyPurpose.PROVIDER && !value.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw invalid(
          "A provider's key is one line of ASCII, and this value is not.",
          "Copy the key alone, and set it again.");
    }
    return value;
  }

  void onDecision(@Observes Decided decided) {
    if (decided.request().terms() instanceof Terms.Secret(String name)) {
      LockedTeam team = decided.team();
      Optional<byte[]> value =
          secrets.take(team.tx(), team.id(), waiting(name, decided.request().id()));
      if (decided.approved()) {
        secrets.store(
            team.tx(),
            team.id(),
            name,
            Secrets.purposeOf(team.policy(), name),
            value.orElseThrow(() ->
                Refusal.refused(
                    "request-stale",
                    "The database no longer has the value.",
                    "Decline the request, and set the secret again.")));
      }
    }
  }

  private static String waiting(String name, String request) {
    return name + "@" + request;
  }

  private static Refusal invalid(String reason, String remedy) {
    return Refusal.badInput("secret-invalid", reason, remedy);
  }
}
