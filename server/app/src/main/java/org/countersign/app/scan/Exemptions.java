package org.countersign.app.scan;

import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Deeds;
import org.countersign.app.authority.Ids;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Exemption;
import org.countersign.core.request.ExemptionView;
import org.countersign.core.scan.Finding;
import org.countersign.core.task.ScanResult;
import org.jspecify.annotations.Nullable;

/** Grants, lists and revokes exemptions. They are entries of the authority chain, and no table. */
@Service
public final class Exemptions {
  private static final Pattern FINGERPRINT = Pattern.compile("[0-9a-f]{32}");

  private final Database database;
  private final Decisions decisions;

  @Inject
  Exemptions(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  /** Those in force, or all. Newest first. */
  public List<ExemptionView> list(Caller caller, String teamName, boolean all) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          return decisions.standing(tx, team).exemptions().reversed().stream()
              .filter(exemption -> all || exemption.isInForce())
              .map(exemption -> view(tx, team, exemption))
              .toList();
        });
  }

  /** For findings that somebody else was refused with, or that did not halt. */
  public ExemptionView grant(Caller caller, String teamName, List<String> typed, String reason) {
    List<String> fingerprints =
        typed.stream()
            .map(each -> String.valueOf(each).strip().toLowerCase(Locale.ROOT))
            .distinct()
            .toList();
    if (fingerprints.isEmpty()
        || fingerprints.size() > Tally.MOST_LISTED
        || !fingerprints.stream().allMatch(FINGERPRINT.asMatchPredicate())) {
      // What was typed is not quoted: it may be the secret itself.
      throw Refusal.badInput(
          "fingerprint-invalid",
          "An exemption names 1 to %d fingerprints, each of 32 hexadecimal digits."
              .formatted(Tally.MOST_LISTED),
          "Copy them from the refusal or from the task's findings.");
    }
    Act.Exempt exempt = new Act.Exempt(Ids.fresh("E"), fingerprints, List.of(), null);
    return record(caller, teamName, exempt.id(), exempt, reason);
  }

  public ExemptionView revoke(Caller caller, String teamName, String typedId, String reason) {
    String id = Ids.asTyped(typedId);
    return record(caller, teamName, id, new Act.RevokeExemption(id), reason);
  }

  private ExemptionView record(
      Caller caller, String teamName, String id, Act.Recorded act, String reason) {
    Map<String, String> texts = Requests.reason(reason);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.record(caller.actor(), act, texts);
          return view(tx, team.id(), team.standing().exemption(id).orElseThrow());
        });
  }

  /** As part of another act, whose route may ask less of a token than an exemption does. */
  public static void grant(
      LockedTeam team,
      Caller caller,
      List<Finding> findings,
      @Nullable String task,
      String reason) {
    if (!caller.may(Scope.APPROVE)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "scope-missing",
          "This needs a token with the scope %s.".formatted(Scope.APPROVE.word()),
          "Make one on the console's page Tokens.");
    }
    Map<String, String> texts = new HashMap<>(Requests.reason(reason));
    texts.put(
        "places",
        findings.stream().map(ScanResult::place).distinct().collect(Collectors.joining("\n")));
    List<String> fingerprints = findings.stream().map(Finding::fingerprint).distinct().toList();
    team.record(
        caller.actor(),
        new Act.Exempt(Ids.fresh("E"), fingerprints, ScanResult.rules(findings), task),
        texts);
  }

  private static ExemptionView view(Tx tx, TeamId team, Exemption exemption) {
    Deeds deeds = new Deeds(tx, team);
    Act.Exempt act = exemption.granted().act();
    return new ExemptionView(
        act.id(),
        Access.row(tx, team).name(),
        exemption.isInForce(),
        act.fingerprints(),
        act.rules(),
        deeds.text(exemption.granted(), "places").lines().toList(),
        act.task(),
        deeds.of(exemption.granted(), "reason"),
        exemption.revoked() == null ? null : deeds.of(exemption.revoked(), "reason"));
  }
}
