package org.countersign.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.ledger.MerkleProofs.provesConsistency;
import static org.countersign.core.ledger.MerkleProofs.provesInclusion;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import org.countersign.core.signature.Unverifiable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MerkleTest {
  @Test
  void rootsAreThoseOfTheVectors() throws IOException {
    JsonNode example = Vectors.example("merkleTree");
    MemoryTree store = new MemoryTree();
    List<String> roots = new ArrayList<>(List.of(store.tree().root().hex()));
    for (JsonNode leaf : example.get("leavesHex")) {
      store.append(Hash.ofLeaf(HexFormat.of().parseHex(leaf.stringValue())));
      roots.add(store.tree().root().hex());
    }
    assertThat(roots)
        .isEqualTo(example.get("rootsHexBySize").valueStream().map(JsonNode::stringValue).toList());
  }

  @Test
  void inclusionVectors() throws IOException {
    assertVerdicts(
        "rfc6962-inclusion.jsonl",
        c ->
            provesInclusion(
                proof(c),
                hash(c.get("leafHash")),
                c.get("leafIdx").bigIntegerValue().longValue(),
                c.get("treeSize").longValue(),
                hash(c.get("root"))));
  }

  @Test
  void consistencyVectors() throws IOException {
    assertVerdicts(
        "rfc6962-consistency.jsonl",
        c ->
            provesConsistency(
                proof(c),
                c.get("size1").bigIntegerValue().longValue(),
                hash(c.get("root1")),
                c.get("size2").bigIntegerValue().longValue(),
                hash(c.get("root2"))));
  }

  @Test
  void everyProofOfSmallTreesHoldsAndFitsNoOtherLeafOrRoot() {
    MemoryTree store = new MemoryTree();
    Hash other = leaf(-1);
    for (int size = 1; size <= 40; size++) {
      store.append(leaf(size - 1));
      MerkleTree tree = store.tree();
      Hash root = tree.root();
      for (int i = 0; i < size; i++) {
        List<Hash> inclusion = tree.inclusionProof(i);
        assertThat(provesInclusion(inclusion, leaf(i), i, size, root)).isTrue();
        assertThat(provesInclusion(inclusion, other, i, size, root)).isFalse();
        List<Hash> consistency = tree.consistencyProof(i + 1);
        Hash oldRoot = new MerkleTree(store, i + 1).root();
        assertThat(provesConsistency(consistency, i + 1, oldRoot, size, root)).isTrue();
        assertThat(provesConsistency(consistency, i + 1, other, size, root)).isFalse();
        assertThat(provesConsistency(consistency, i + 1, oldRoot, size, other)).isFalse();
      }
    }
  }

  @Test
  void aProofTakesOneReadOfFewSubtreesHoweverLargeTheTree() {
    List<Integer> reads = new ArrayList<>();
    MerkleTree tree =
        new MerkleTree(
            subtrees -> {
              reads.add(subtrees.size());
              return subtrees.stream().map(_ -> leaf(0)).toList();
            },
            (1L << 40) - 1);
    tree.inclusionProof(12_345);
    tree.consistencyProof(12_345);
    assertThat(reads).hasSize(2).allMatch(count -> count <= 2 * 40);
  }

  private static void assertVerdicts(String file, Predicate<JsonNode> check) throws IOException {
    List<JsonNode> cases = Vectors.cases(file);
    assertThat(cases).hasSize(98);
    for (JsonNode c : cases) {
      String name = c.get("case").stringValue();
      // This case wants 12-byte roots accepted. Here a hash of another length is never read.
      boolean shortRoots = name.equals("additional/sizes-are-equal-one-and-proof-is-empty");
      boolean accepted;
      try {
        accepted = check.test(c);
      } catch (Unverifiable e) {
        accepted = false;
      }
      assertThat(accepted).as(name).isEqualTo(!c.get("wantErr").booleanValue() && !shortRoots);
    }
  }

  private static List<Hash> proof(JsonNode c) {
    return c.get("proof").valueStream().map(MerkleTest::hash).toList();
  }

  private static Hash hash(JsonNode text) {
    return Hash.readBase64(text.stringValue(), "A hash");
  }

  private static Hash leaf(int number) {
    return Hash.ofLeaf(Integer.toString(number).getBytes(UTF_8));
  }
}
