package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.ledger.CanonicalJson;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.Dsse;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/** The in-toto statement that binds the parts of an evidence file to one commit. */
record Statement(
    String commit,
    String repository,
    String team,
    String task,
    String checkpointSha256,
    List<Listed> entries,
    Map<String, String> people,
    List<String> doesNotProve) {
  static final String PAYLOAD_TYPE = "application/vnd.in-toto+json";
  private static final String TYPE = "https://in-toto.io/Statement/v1";
  private static final String PREDICATE_TYPE = "urn:countersign:evidence:1";

  record Listed(long index, String leafHash) {
    static Listed of(Entry entry) {
      return new Listed(entry.index(), entry.leafHash().hex());
    }
  }

  /**
   * An actor, to start a sentence with. A name is quoted, so that it cannot pass for the story's
   * own words.
   */
  String nameOf(String actor) {
    String name = people.get(actor);
    if (name != null) {
      return Printable.quoted(name);
    }
    return switch (actor) {
      case Authority.SERVER -> "The server";
      case Authority.IDENTITY_PROVIDER -> "The identity provider";
      default -> actor.replaceFirst("^person:", "Person ").replaceFirst("^bot:", "Bot ");
    };
  }

  JsonNode sign(SigningKey key) {
    Map<String, ?> statement =
        Map.of(
            "_type",
            TYPE,
            "subject",
            List.of(Map.of("name", repository, "digest", Map.of("gitCommit", commit))),
            "predicateType",
            PREDICATE_TYPE,
            "predicate",
            Map.of(
                "origin",
                key.verifierKey().name(),
                "team",
                team,
                "task",
                task,
                "people",
                people.entrySet().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .map(person -> Map.of("id", person.getKey(), "name", person.getValue()))
                    .toList(),
                "checkpoint_sha256",
                checkpointSha256,
                "entries",
                entries.stream()
                    .map(entry -> Map.of("index", entry.index, "leaf_hash", entry.leafHash))
                    .toList(),
                "does_not_prove",
                doesNotProve));
    return Dsse.sign(PAYLOAD_TYPE, CanonicalJson.bytes(Json.MAPPER.valueToTree(statement)), key);
  }

  static Statement open(JsonNode envelope, VerifierKey key) {
    byte[] payload = Dsse.open(new StrictJson(envelope, "The statement"), PAYLOAD_TYPE, key);
    StrictJson statement = StrictJson.parse(new String(payload, UTF_8), "The statement");
    if (!statement.text("_type").equals(TYPE)
        || !statement.text("predicateType").equals(PREDICATE_TYPE)) {
      throw new Unverifiable("The statement is of a type that this release does not know.");
    }
    List<StrictJson> subjects = statement.objects("subject");
    if (subjects.size() != 1) {
      throw new Unverifiable("The statement does not have exactly one subject.");
    }
    StrictJson predicate = statement.object("predicate");
    if (!predicate.text("origin").equals(key.name())) {
      throw new Unverifiable("The statement is about another ledger.");
    }
    if (predicate.texts("does_not_prove").isEmpty()) {
      throw new Unverifiable("The statement does not say what it leaves unproved.");
    }
    return new Statement(
        subjects.getFirst().object("digest").text("gitCommit"),
        subjects.getFirst().text("name"),
        predicate.text("team"),
        predicate.text("task"),
        predicate.text("checkpoint_sha256"),
        predicate.objects("entries").stream()
            .map(entry -> new Listed(entry.count("index"), entry.text("leaf_hash")))
            .toList(),
        predicate.objects("people").stream()
            .collect(
                Collectors.toMap(
                    person -> person.text("id"),
                    person -> person.text("name"),
                    (first, _) -> first)),
        predicate.texts("does_not_prove"));
  }
}
