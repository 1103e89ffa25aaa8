package org.countersign.app.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.audit.Proofs;
import org.countersign.app.authority.Requests;
import org.countersign.app.ledger.TestLedger;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.KeyChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.KeyList;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.request.Changed;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.VerifierKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotationTest {
  @TempDir Path folder;

  private final KeyChanges changes = get(KeyChanges.class);
  private TestTeam team;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    team.apply();
  }

  @Test
  void evidenceAndExportsVerifyOnBothSidesOfARotationAndARevocation() throws IOException {
    String task = merge();
    String first = key();
    String before = evidence(task);

    assertThat(rotate().applied()).isTrue();
    String second = key();
    String later = merge();

    assertThat(second).isNotEqualTo(first);
    for (String keys : List.of(first, all())) {
      assertThat(problems(before, keys)).isEmpty();
    }
    for (String keys : List.of(first, second, all())) {
      assertThat(problems(evidence(task), keys)).isEmpty();
      assertThat(problems(evidence(later), keys)).isEmpty();
    }

    changes.revoke(team.first, team.name, VerifierKey.parse(first).id(), "It was copied.");

    assertThat(all().lines()).hasSize(3).startsWith(second, "revoked " + first);
    assertThat(problems(before, all())).isEmpty();
    assertThat(problems(before, second + "\nrevoked " + first))
        .singleElement()
        .asString()
        .contains("revoked key");
    assertThat(problems(evidence(task), all())).isEmpty();
    assertThat(changes.list(team.first, team.name).keys())
        .map(KeyList.Key::state)
        .containsExactly(KeyList.State.CURRENT, KeyList.State.REVOKED);
    Proofs.hold(team);
  }

  @Test
  void aRotationWaitsForASecondPerson() {
    Caller second = team.join(TeamRole.APPROVER);
    String first = key();
    refuses("role-missing", () -> changes.rotate(second, team.name, null));

    Changed asked = rotate();
    assertThat(asked.applied()).isFalse();
    assertThatThrownBy(() -> team.allow(team.first, asked.request())).isInstanceOf(Refusal.class);
    get(Requests.class).decline(second, team.name, asked.request(), "Not now.");
    assertThat(key()).isEqualTo(first);

    team.allow(second, rotate().request());
    assertThat(key()).isNotEqualTo(first);
  }

  @Test
  void onlyAnAdminRevokesAndOnlyARetiredKey() {
    String first = VerifierKey.parse(key()).id();
    refuses("key-current", () -> changes.revoke(team.first, team.name, first, "Why."));
    rotate();
    Caller second = team.join(TeamRole.APPROVER, TeamRole.LEAD);

    refuses("role-missing", () -> changes.revoke(second, team.name, first, "Why."));
    refuses("key-unknown", () -> changes.revoke(team.first, team.name, first.substring(1), "Why."));
    refuses("text-invalid", () -> changes.revoke(team.first, team.name, first, " "));
    changes.revoke(team.first, team.name, first, "Why.");
    refuses("key-revoked", () -> changes.revoke(team.first, team.name, first, "Why."));
  }

  @Test
  void aCrashBeforeTheRotationsCheckpointIsKeptIsSurvived() throws IOException {
    TestLedger server = Proofs.restarted(team);
    String before = Files.readString(server.checkpointFile());
    rotate();
    rotate();
    Files.writeString(server.checkpointFile(), before);

    server.run(tx -> server.ledger().lock(tx, server.team()));

    Checkpoint kept =
        Checkpoint.open(Files.readString(server.checkpointFile()), VerifierKey.parse(key()));
    assertThat(kept.size()).isGreaterThan(Checkpoint.claimedBy(before).size());
    merge();
  }

  @Test
  void aReplicaSignsWithTheKeyThatAnotherRotatedTo() throws IOException {
    TestLedger replica = Proofs.restarted(team);
    replica.append(Chains.AUTHORITY, "noted", "server", Map.of(), Map.of());
    rotate();
    replica.append(Chains.AUTHORITY, "noted", "server", Map.of(), Map.of());

    Proofs.hold(team);
  }

  @Test
  void theOwnerCannotGoBackToTheRetiredKey() {
    TestLedger server = Proofs.restarted(team);
    SigningKey stolen = server.call(tx -> server.keys().ledgerKey(tx, server.team()));
    long size =
        Checkpoint.claimedBy(get(LedgerProofs.class).checkpoint(team.first, team.name)).size();
    rotate();
    String current = key();

    server.run(tx -> server.keys().replaceLedgerKey(tx, server.team(), stolen, null));
    refuses(
        "team-key-missing", () -> server.append("task:T-9", "noted", "server", Map.of(), Map.of()));
    assertThat(key()).isEqualTo(current);
    assertThat(Proofs.findings(team)).singleElement().asString().contains("retired key");

    server.asOwner("delete from ledger_entry where TEAM and leaf >= ?", size);
    refuses("ledger-rolled-back", () -> server.restarted().chain(Chains.AUTHORITY));
    assertThat(Proofs.findings(team)).singleElement().asString().contains("a rotation was cut off");
  }

  @Test
  void aRetiredKeysEntryIsNotBuiltOn() {
    TestLedger server = Proofs.restarted(team);
    SigningKey stolen = server.call(tx -> server.keys().ledgerKey(tx, server.team()));
    rotate();
    long size =
        Checkpoint.claimedBy(get(LedgerProofs.class).checkpoint(team.first, team.name)).size();
    Entry forged =
        new Entry.Draft("task:T-9", "approved", Instant.EPOCH, "server", Map.of())
            .sign(size, null, stolen);
    server.asOwner(
        "insert into ledger_entry (team_id, leaf, chain, entry, subtrees) values (?, ?, ?, ?, ?)",
        server.team().team(),
        size,
        forged.chain(),
        forged.bytes(),
        forged.leafHash().bytes());

    assertThatThrownBy(() -> server.chain("task:T-9"))
        .hasMessageContaining("is not signed by this key");
  }

  private Changed rotate() {
    return changes.rotate(team.first, team.name, null);
  }

  private String merge() {
    String id = team.submit(TestTeam.BRIEF);
    team.drain(id);
    team.approve(team.first, id);
    team.merged(id);
    return id;
  }

  private String key() {
    return get(Teams.class).ledgerKey(team.first, team.name);
  }

  private String all() {
    return String.join("\n", changes.trusted(team.first, team.name));
  }

  private String evidence(String task) {
    return get(Tasks.class).evidence(team.first, team.name, task);
  }

  private static List<String> problems(String evidence, String keys) {
    return EvidenceVerifier.verify(evidence.getBytes(UTF_8), TrustedKeys.parse(keys)).problems();
  }
}
