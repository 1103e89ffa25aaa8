package org.countersign.core.evidence;

import static java.util.stream.Collectors.joining;
import static org.countersign.core.evidence.Acts.text;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.handoff.Handed;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.VerifierKey;
import tools.jackson.databind.JsonNode;

/** Gathers from a task's entries what it ran under, and what its runs reached and cost. */
final class Particulars {
  private final List<Verification.Fact> facts = new ArrayList<>();
  private final List<Entry> chain;

  private Particulars(List<Entry> chain) {
    this.chain = chain;
  }

  static List<Verification.Fact> of(
      Statement statement, Merge merge, Checkpoint checkpoint, VerifierKey key) {
    Particulars all = new Particulars(merge.chain());
    all.add("Brief, salted SHA-256", all.values("task-submitted", "brief"));
    all.add("Pack, SHA-256", all.values("task-submitted", "pack"));
    all.add(
        "Policy, SHA-256",
        Stream.concat(all.values("task-submitted", "policy"), all.values("retried", "policy")));
    all.add(
        "Team's class",
        all.of("task-submitted")
            .map(first -> first.data().path("choices").path("team_class").asString("")));
    all.add("Data class", all.values("run-started", "data_class"));

    Handed.in(merge.chain().getFirst())
        .map(Handed::given)
        .ifPresent(given -> {
          all.add("Peer's ledger", Stream.of(given.ledger()));
          all.add("Peer's commit", Stream.of(given.commit().hex()));
          all.add("Peer's evidence, SHA-256", Stream.of(given.evidence()));
        });
    all.add("Grant", all.values("task-submitted", "grant"));
    all.add(
        "Sandbox image",
        all.of("run-started").map(run -> (text(run, "runner") + " " + text(run, "image")).strip()));
    all.add("Image digest", all.values("run-ended", "image"));
    all.of("run-started")
        .filter(run -> !text(run, "bot").isEmpty())
        .map(run -> new Verification.Fact("Bot " + text(run, "bot"), bot(run)))
        .distinct()
        .forEach(all.facts::add);
    all.runs();
    all.dependencies();
    statement.people().keySet().stream()
        .sorted()
        .forEach(person -> all.add(statement.nameOf(person), Stream.of(person)));
    all.add(
        "Ledger",
        Stream.of(
            "%s, key %s, %d entries, root %s"
                .formatted(key.name(), key.id(), checkpoint.size(), checkpoint.root().base64())));
    return List.copyOf(all.facts);
  }

  /** By the last gate, which is that of what was merged. */
  private void dependencies() {
    Acts.last(chain, Acts.ofKind("gate"))
        .filter(gate -> !text(gate, "dependencies").isEmpty())
        .ifPresent(gate -> {
          add(
              "New dependencies",
              Stream.of(
                  "%s, %d checked, %d not checkable"
                      .formatted(
                          text(gate, "dependencies"),
                          gate.data().path("dependencies_checked").intValue(0),
                          gate.data().path("dependencies_unchecked").intValue(0))));
          add(
              "Threat snapshot",
              Stream.of(text(gate, "threat_snapshot"), text(gate, "threat_snapshot_time")));
        });
  }

  private void runs() {
    List<String> hosts =
        of("run-ended")
            .flatMap(run -> run.data().path("hosts_reached").valueStream())
            .map(host -> host.stringValue(""))
            .toList();
    add("Other hosts reached", hosts.isEmpty() ? Stream.of("none") : hosts.stream());
    add("Hosts refused", Stream.of(sum("hosts_refused")));
    add("Tokens", Stream.of(sum("tokens")));
    add("Cost, at the team file's prices", Stream.of(sum("cost")));
  }

  private static String bot(Entry run) {
    return "harness "
        + (text(run, "harness") + " " + text(run, "harness_version")).strip()
        + (text(run, "untested_accepted_by").isEmpty() ? "" : " (untested)")
        + (text(run, "model").isEmpty() ? "" : ", model " + text(run, "model"))
        + (text(run, "provider").isEmpty() ? "" : ", through " + text(run, "provider"));
  }

  /** Amounts are whole numbers, or decimals as text, since canonical JSON would round those. */
  private String sum(String member) {
    return of("run-ended")
        .map(run -> run.data().path(member))
        .filter(JsonNode::isValueNode)
        .map(JsonNode::asString)
        .filter(amount -> amount.matches("\\d{1,30}(\\.\\d{1,30})?"))
        .map(BigDecimal::new)
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .stripTrailingZeros()
        .toPlainString();
  }

  private Stream<Entry> of(String kind) {
    return chain.stream().filter(Acts.ofKind(kind));
  }

  private Stream<String> values(String kind, String member) {
    return of(kind).map(entry -> text(entry, member));
  }

  private void add(String name, Stream<String> values) {
    String value = values.filter(each -> !each.isEmpty()).distinct().collect(joining(", "));
    if (!value.isEmpty()) {
      facts.add(new Verification.Fact(name, value));
    }
  }
}
