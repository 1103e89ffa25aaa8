package org.countersign.app.integrity;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.jobs.Chore;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Authority;
import org.countersign.core.integrity.Deviation;
import org.countersign.core.integrity.FoundParts;
import org.countersign.core.integrity.IntegrityReport;
import org.countersign.core.integrity.PinnedParts;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Holds this replica against the manifest, and records a new one. A finding is reported and stops
 * nothing, since old and new replicas serve side by side in each rolling upgrade.
 */
@Service
public final class IntegrityChecks {
  private static final Logger LOG = Logger.getLogger(IntegrityChecks.class.getName());
  private static final Duration PAUSE = Duration.ofHours(1);

  /** The manifest as a DSSE envelope, and the key that verifies it. */
  public record SignedManifest(String key, JsonNode envelope) {}

  private final Chore chore = new Chore("integrity");
  private final Database database;
  private final Operators operators;
  private final EnforcingParts parts;
  private final StoredManifests manifests;
  private final ManifestEntries entries;
  private final Clock clock;
  private volatile @Nullable FoundParts lastFound;

  @Inject
  IntegrityChecks(
      Database database,
      Operators operators,
      EnforcingParts parts,
      StoredManifests manifests,
      ManifestEntries entries,
      Clock clock) {
    this.database = database;
    this.operators = operators;
    this.parts = parts;
    this.manifests = manifests;
    this.entries = entries;
    this.clock = clock;
  }

  /** Checks now and then each hour, without holding up the start. */
  public void start(UUID operatorsOrganisation) {
    chore.repeat(Duration.ZERO, PAUSE, () -> check(operatorsOrganisation, Authority.SERVER));
  }

  public void stop() {
    chore.stop();
  }

  /** What this replica last found, against the manifest of now. It reads no file again. */
  public IntegrityReport look(Caller caller) {
    require(caller);
    FoundParts found = lastFound;
    return judge(caller.organisation(), found == null ? find() : found);
  }

  /** Also writes the result into each ledger that last said something else. */
  public IntegrityReport check(Caller caller) {
    require(caller);
    return check(caller.organisation(), caller.actor());
  }

  /** Pins what is there now, if it is what the caller saw and each lost pin is in {@code drop}. */
  public IntegrityReport record(Caller caller, String difference, List<String> drop) {
    require(caller);
    FoundParts found = find();
    return database.call(
        caller.organisation(),
        tx -> {
          Access.lockTeams(tx);
          IntegrityReport seen = compare(tx, found);
          requireConsent(seen, difference, drop);
          add(tx, caller.actor(), found, seen);
          return compare(tx, found);
        });
  }

  public SignedManifest signed(Caller caller) {
    require(caller);
    return database.call(
        caller.organisation(),
        tx ->
            manifests
                .last(tx)
                .map(_ ->
                    new SignedManifest(
                        manifests.key(tx).orElseThrow().verifierKey().toString(),
                        Json.MAPPER.readTree(manifests.envelope(tx).orElseThrow())))
                .orElseThrow(() ->
                    Refusal.refused(
                        "manifest-unusable",
                        "There is no manifest that verifies.",
                        "Check the integrity, and record a new one.")));
  }

  IntegrityReport check(UUID organisation, String actor) {
    // A team that is made while the files are read is left to the next check.
    List<TeamId> teams = database.call(organisation, Access::all);
    IntegrityReport report = judge(organisation, find());
    if (!report.findings().isEmpty()) {
      LOG.warning(
          "Parts that differ from the manifest: %d. `countersign integrity check` names them."
              .formatted(report.findings().size()));
    }
    for (TeamId team : teams) {
      chore.attempt(
          () -> database.run(organisation, tx -> entries.checked(tx, team, actor, report)));
    }
    return report;
  }

  private FoundParts find() {
    FoundParts found = parts.find(clock.instant());
    lastFound = found;
    return found;
  }

  /** Records the first manifest of an installation that has never had one. */
  private IntegrityReport judge(UUID organisation, FoundParts found) {
    return database.call(
        organisation,
        tx -> {
          if (isNew(tx)) {
            // Replicas may start together.
            Access.lockTeams(tx);
            if (isNew(tx)) {
              add(tx, Authority.SERVER, found, report(null, found, List.of()));
            }
          }
          return compare(tx, found);
        });
  }

  private boolean isNew(Tx tx) {
    return manifests.lastNumber(tx) == 0
        && entries.lastNumber(tx) == 0
        && manifests.key(tx).isEmpty();
  }

  private IntegrityReport compare(Tx tx, FoundParts found) {
    // The ledgers first: a manifest that is recorded meanwhile is then not taken for a missing one.
    int named = entries.lastNumber(tx);
    boolean missing = manifests.lastNumber(tx) < Math.max(1, named);
    PinnedParts.Opened last = missing ? null : manifests.last(tx).orElse(null);
    if (last == null) {
      Deviation.State state = missing ? Deviation.State.MISSING : Deviation.State.UNREADABLE;
      return report(null, found, List.of(new Deviation(Deviation.MANIFEST, state, null, null)));
    }
    PinnedParts manifest = last.manifest();
    return report(
        new IntegrityReport.InForce(manifest.number(), last.digest(), manifest.recordedAt()),
        found,
        found.against(manifest.pins()));
  }

  private static IntegrityReport report(
      IntegrityReport.@Nullable InForce manifest, FoundParts found, List<Deviation> findings) {
    String difference =
        Sha256.hex(
            Json.write(
                List.of(manifest == null ? "" : manifest.digest(), found.digests(), findings)));
    List<String> tagged =
        found.digests().values().stream().filter(pin -> !pin.startsWith(Digests.SHA_256)).toList();
    return new IntegrityReport(
        manifest, found.time(), found.digests().size(), findings, difference, tagged);
  }

  private static void requireConsent(IntegrityReport seen, String difference, List<String> drop) {
    if (!seen.difference().equals(difference)) {
      throw Refusal.refused(
          "difference-outdated",
          "This server finds another difference than the one that you accepted.",
          "Wait until all replicas run the same release, and check again.");
    }
    if (seen.findings().stream()
        .allMatch(finding -> finding.found() == null && !finding.dropsAPin())) {
      throw Refusal.refused("manifest-current", "A new manifest would pin the same parts.", "");
    }
    List<String> unnamed = seen.lostPins().stream().filter(pin -> !drop.contains(pin)).toList();
    if (!unnamed.isEmpty()) {
      throw Refusal.refused(
          "pin-dropped",
          "A new manifest would lose these pins: %s.".formatted(String.join(", ", unnamed)),
          "Bring each part back, or name it as one to drop.");
    }
  }

  private void add(Tx tx, String actor, FoundParts found, IntegrityReport before) {
    int number = Math.max(manifests.lastNumber(tx), entries.lastNumber(tx)) + 1;
    String digest =
        manifests.add(tx, new PinnedParts(number, clock.instant(), actor, found.digests()));
    entries.recorded(tx, actor, number, digest, before);
  }

  private void require(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
  }
}
