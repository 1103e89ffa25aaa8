package org.countersign.app.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.ledger.Chains;

/** Uses each team's keys, opens its secrets, and holds its ledger against the kept checkpoint. */
@Service
final class KeysCheckup implements Checkup {

  private final Home home;
  private final Database database;
  private final AllTeams teams;
  private final WrappingKeys wrappingKeys;
  private final TeamKeys keys;
  private final Secrets secrets;
  private final Ledger ledger;

  @Inject
  KeysCheckup(
      Home home,
      Database database,
      AllTeams teams,
      WrappingKeys wrappingKeys,
      TeamKeys keys,
      Secrets secrets,
      Ledger ledger) {
    this.home = home;
    this.database = database;
    this.teams = teams;
    this.wrappingKeys = wrappingKeys;
    this.keys = keys;
    this.secrets = secrets;
    this.ledger = ledger;
  }

  @Override
  public String subject() {
    return "keys";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    List<AllTeams.Team> all = teams.seenBy(operator);
    return Stream.of(
            List.of(files()),
            ofEach(
                all, "team keys", "Each team's keys open, and its ledger key signs.", this::sign),
            ofEach(all, "secrets", "Each stored secret opens.", secrets::requireReadable),
            ofEach(
                all,
                "ledgers",
                "Each ledger holds all that its checkpoint covers.",
                (tx, team) -> ledger.tip(tx, team, Chains.AUTHORITY)))
        .flatMap(List::stream)
        .toList();
  }

  private void sign(Tx tx, TeamId team) {
    // A key that is held elsewhere refuses if it is away, or signs as another.
    var _ = keys.ledgerKey(tx, team).sign("countersign-doctor".getBytes(UTF_8));
    var _ = keys.commitPublicKey(tx, team);
  }

  /** One failure for each cause, since a lost key fails many teams alike. */
  private List<Check> ofEach(
      List<AllTeams.Team> all, String name, String holds, BiConsumer<Tx, TeamId> trial) {
    Map<Check, Set<String>> failing = new LinkedHashMap<>();
    for (AllTeams.Team team : all) {
      try {
        database.run(team.id().organisation(), tx -> trial.accept(tx, team.id()));
      } catch (Refusal refusal) {
        failing
            .computeIfAbsent(
                Check.fail(name, refusal.reason(), refusal.remedy()), _ -> new TreeSet<>())
            .add(team.label());
      }
    }
    List<Check> checks = new ArrayList<>();
    failing.forEach((cause, labels) ->
        checks.add(
            new Check(
                name,
                cause.outcome(),
                String.join(
                    " ",
                    cause.detail(),
                    "Affected teams: %s.".formatted(String.join(", ", labels))),
                cause.remedy())));
    return checks.isEmpty() && !all.isEmpty() ? List.of(Check.pass(name, holds)) : checks;
  }

  private Check files() {
    String name = "key files";
    if (wrappingKeys.areShared()) {
      return Check.pass(name, "The wrapping keys are handed to each replica.");
    }
    Path folder = home.wrappingKeys();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
            .endsWith("------")) {
          return Check.fail(
              name,
              "The wrapping key %s is open to other users.".formatted(file),
              "Let only the server's user read it.");
        }
      }
      return Check.pass(name, "Only the server's user may read the wrapping keys.");
    } catch (IOException | UncheckedIOException e) {
      return Check.fail(
          name,
          "The folder %s cannot be read.".formatted(folder),
          "Restore the home's `keys` folder from a backup.");
    }
  }
}
