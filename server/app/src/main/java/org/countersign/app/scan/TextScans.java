package org.countersign.app.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Scan;
import org.countersign.core.scan.Scanner;
import org.countersign.core.task.ScanResult;
import org.jspecify.annotations.Nullable;

/** Scans a text before it is taken in: outside any transaction, and then judged under the lock. */
@Service
public final class TextScans {
  /** The code of the refusal of a high finding, for somebody who may call it a false alarm. */
  public static final String REFUSED = "scan-finding";

  /** The same for anybody else. */
  public static final String NEEDS_APPROVER = "scan-needs-approver";

  private static final int MOST_TOLD = 10;

  private final Database database;
  private final TeamKeys keys;

  @Inject
  TextScans(Database database, TeamKeys keys) {
    this.database = database;
    this.keys = keys;
  }

  /**
   * {@code label} says what kind of text it is, such as "brief". An exemption holds for that kind.
   */
  public Scanned scan(Caller caller, String teamName, String label, String text) {
    // The label is no file's path, so that an exemption for one is none for the other.
    return new Scanned(scanner(caller, teamName), "/" + label, label, text.getBytes(UTF_8));
  }

  /** An exemption holds for that path, here and at the gate. */
  public Scanned scanFile(Caller caller, String teamName, String path, byte[] content) {
    return new Scanned(scanner(caller, teamName), path, path, content);
  }

  private Scanner scanner(Caller caller, String teamName) {
    // In a transaction of its own, since a refusal must not take the key of its fingerprints along.
    byte[] key =
        database.call(
            caller.organisation(),
            tx -> keys.fingerprintKey(tx, Access.team(tx, caller, teamName)));
    return new Scanner(key);
  }

  /** For a bot's short text that arrives under the lock. */
  public Scanned scan(LockedTeam team, String label, String text) {
    byte[] key =
        team.tx()
            .once(
                List.of(TextScans.class, team.id()),
                byte[].class,
                () -> keys.fingerprintKey(team.tx(), team.id()));
    return new Scanned(new Scanner(key), "/" + label, label, text.getBytes(UTF_8));
  }

  /** Tells by label and text whether a scan would halt now. It outlasts the transaction. */
  public BiPredicate<String, String> halting(LockedTeam team) {
    Scanner scanner = new Scanner(keys.fingerprintKey(team.tx(), team.id()));
    Map<String, String> exempt = team.standing().exempted();
    return (label, text) ->
        new Scanned(scanner, "/" + label, label, text.getBytes(UTF_8))
            .findings.stream()
                .anyMatch(each -> each.halts() && !exempt.containsKey(each.fingerprint()));
  }

  /** A text's findings, before the team's exemptions are applied. */
  public static final class Scanned {
    private final List<Finding> findings;

    private Scanned(Scanner scanner, String path, String label, byte[] content) {
      Scan scan = scanner.scan(path, content);
      findings =
          Tally.listed(scanner, scan, Sha256.hex(content)).stream()
              .map(each ->
                  new Finding(label, each.line(), each.rule(), each.severity(), each.fingerprint()))
              .toList();
    }

    /** Whether it has a high finding that is not exempt. */
    public boolean halts(LockedTeam team) {
      return open(team).stream().anyMatch(Finding::halts);
    }

    public boolean isClean(LockedTeam team) {
      return open(team).isEmpty();
    }

    private List<Finding> open(LockedTeam team) {
      return open(team.standing());
    }

    /** Those that no exemption covers. */
    public List<Finding> open(Standing standing) {
      Map<String, String> exempt = standing.exempted();
      return findings.stream().filter(each -> !exempt.containsKey(each.fingerprint())).toList();
    }

    /**
     * Refuses a high finding that is not exempt, and returns the lesser ones as flags.
     *
     * @param falseAlarm the caller's reason to exempt the high ones now
     */
    public List<String> admit(LockedTeam team, Caller caller, @Nullable String falseAlarm) {
      List<Finding> open = open(team);
      List<Finding> high = open.stream().filter(Finding::halts).toList();
      if (!high.isEmpty()) {
        if (falseAlarm == null) {
          throw refusal(
              high,
              caller.may(Scope.APPROVE)
                  && team.decide(caller.actor(), new Act.Hold(TeamRole.APPROVER)).isEmpty());
        }
        Exemptions.grant(team, caller, high, null, falseAlarm);
      }
      return flags(open);
    }

    /** The same where nobody is there to call it a false alarm. */
    public List<String> admitFromBot(LockedTeam team) {
      List<Finding> open = open(team);
      List<Finding> high = open.stream().filter(Finding::halts).toList();
      if (!high.isEmpty()) {
        throw refusal(high, false);
      }
      return flags(open);
    }

    private static List<String> flags(List<Finding> open) {
      return open.stream()
          .filter(each -> !each.halts())
          .limit(MOST_TOLD)
          .map(TextScans::sentence)
          .toList();
    }
  }

  private static Refusal refusal(List<Finding> high, boolean approver) {
    String found =
        high.stream()
            .limit(MOST_TOLD)
            .map(each ->
                "The scanner found %s on line %d.".formatted(each.rule().word(), each.line())
                    + " "
                    + each.rule().description())
            .collect(Collectors.joining(" "));
    return approver
        ? Refusal.refused(
            REFUSED,
            found,
            "Take it out, and send the text again. If it is a false alarm, add `--false-alarm REASON`.")
        : Refusal.refused(
            NEEDS_APPROVER,
            found,
            "Take it out, and send the text again. If it is a false alarm, ask an approver to exempt these fingerprints: %s."
                .formatted(
                    high.stream()
                        .map(Finding::fingerprint)
                        .distinct()
                        .collect(Collectors.joining(" "))));
  }

  private static String sentence(Finding finding) {
    return "The scanner found %s at %s.".formatted(finding.rule().word(), ScanResult.place(finding))
        + " "
        + finding.rule().description();
  }
}
