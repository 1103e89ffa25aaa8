package org.countersign.app.peer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.countersign.app.store.Database;
import org.countersign.app.team.Teams;
import org.countersign.core.peer.Peer;
import org.countersign.core.witness.WitnessKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PairingsTest {
  @TempDir Path folder;

  @Test
  void twoInstallationsPairAndEachHoldsTheOthersKeys() {
    PairedTeams teams = PairedTeams.apart(folder);
    Peer birch = teams.alder().peer(teams.birch());
    TeamIdentity own = teams.birch().identity();

    assertThat(birch.fingerprint()).isEqualTo(teams.birch().card().fingerprint());
    assertThat(birch.ageRecipient()).contains(own.ageKeys().getFirst().recipient());
    assertThat(birch.witnessKey()).contains(new WitnessKey(own.witnessKey().verifierKey()));
    assertThat(birch.ledgerKey().orElseThrow())
        .hasToString(teams.birch().get(Teams.class).ledgerKey(teams.birch().lead(), "birch"));
    assertThat(teams.alder().get(Database.class).organisations())
        .doesNotContain(teams.birch().id().organisation());
  }
}
