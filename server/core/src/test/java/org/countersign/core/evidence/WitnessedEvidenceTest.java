package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.witness.Cosignature;
import org.countersign.core.witness.Cosigned;
import org.countersign.core.witness.WitnessKey;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class WitnessedEvidenceTest {
  private static final SigningKey WITNESS = SigningKey.generate("example.org/witness");
  private static final SigningKey SECOND = SigningKey.generate("example.org/second");
  private static final Instant TIME = Instant.parse("2030-01-03T00:00:00Z");

  private final SampleLedger ledger = SampleLedger.approved().authorise(Map.of());
  private final String beforeTheMerge = ledger.checkpoint();
  private final String atTheMerge = ledger.merged(Map.of()).checkpoint();

  @Test
  void eachWitnessThatIsDemandedMustCoverTheMerge() {
    ledger.add(Chains.task("2"), "cancelled", SampleLedger.PERSON, Map.of());
    String file = ledger.evidence(cosigned(atTheMerge, WITNESS), cosigned(beforeTheMerge, SECOND));

    assertThat(verify(file, WITNESS).record().getLast().value())
        .endsWith("cosigned the first 10 entries at " + TIME);
    assertThat(verify(file, WITNESS, SECOND).problems())
        .singleElement()
        .asString()
        .contains("no cosignature", "peer witness ask");
    assertThat(verify(file)).isEqualTo(verify(ledger.evidence()));
  }

  @Test
  void anOlderCosignatureThatIsPutIntoTheFileDoesNotCount() {
    ObjectNode file = (ObjectNode) Json.MAPPER.readTree(ledger.evidence());
    Cosigned.addTo(file, List.of(cosigned(beforeTheMerge, WITNESS)));
    assertThat(verify(file.toString(), WITNESS).problems())
        .singleElement()
        .asString()
        .contains("only the first 9 entries, and 10 are needed");
  }

  @Test
  void theCosignatureOfAnotherVersionOrLedgerDoesNotCount() {
    String otherVersion =
        SampleLedger.approved().authorise(Map.of("branch", "next")).merged(Map.of()).checkpoint();
    String otherLedger =
        Checkpoint.claimedBy(atTheMerge).sign(SigningKey.generate("countersign/other"));
    for (String note : List.of(otherVersion, otherLedger)) {
      assertThat(verify(ledger.evidence(cosigned(note, WITNESS)), WITNESS).problems())
          .singleElement()
          .asString()
          .contains("another version");
    }
  }

  private Cosigned cosigned(String note, SigningKey witness) {
    return Cosigned.of(Cosignature.add(note, witness, TIME), ledger.tree(), ledger.tree().size());
  }

  private static Verification verify(String file, SigningKey... witnesses) {
    return EvidenceVerifier.verify(
        file.getBytes(UTF_8),
        TrustedKeys.of(SampleLedger.KEY.verifierKey()),
        Set.of(),
        Stream.of(witnesses).map(witness -> new WitnessKey(witness.verifierKey())).toList());
  }
}
