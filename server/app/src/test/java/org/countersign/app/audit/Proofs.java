package org.countersign.app.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.TestLedger;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.KeyChanges;
import org.countersign.core.browse.Search;
import org.countersign.core.export.ExportVerification;
import org.countersign.core.export.ExportVerifier;
import org.countersign.core.ledger.TrustedKeys;

/** What an auditor would check of a test's team. */
public final class Proofs {
  private Proofs() {}

  /** Requires that the audit finds nothing, each entry can be shown, and the export verifies. */
  public static void hold(TestTeam team) throws IOException {
    assertThat(get(Audits.class).of(team.first, team.name).findings()).isEmpty();
    assertThat(
            get(LedgerBrowser.class)
                .list(team.first, team.name, Search.of(_ -> ""), "", 200)
                .entries())
        .isNotEmpty()
        .allSatisfy(entry -> assertThat(entry.problem()).isNull());
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    get(LedgerProofs.class).export(team.first, team.name).writeTo(export);
    TrustedKeys keys =
        TrustedKeys.parse(String.join("\n", get(KeyChanges.class).trusted(team.first, team.name)));
    ExportVerification verdict =
        new ExportVerifier(keys, null, true)
            .verify(() -> new ByteArrayInputStream(export.toByteArray()), (_, _) -> {});
    assertThat(verdict.problems()).isEmpty();
  }

  public static List<String> findings(TestTeam team) {
    TestLedger server = restarted(team);
    return server.call(tx -> get(Integrity.class).check(tx, server.team()));
  }

  /** The team's ledger on a server that has just started. */
  public static TestLedger restarted(TestTeam team) {
    TeamId id =
        TestDatabase.database()
            .call(team.first.organisation(), tx -> Access.team(tx, team.first, team.name));
    return new TestLedger(TestDatabase.home(), get(TeamKeys.class), get(Ledger.class), id)
        .restarted();
  }
}
