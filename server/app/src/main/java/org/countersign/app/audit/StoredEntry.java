package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.text.Printable;

/** A row of the ledger with its texts, as the database has it. Nothing in it is checked yet. */
@SuppressWarnings("ArrayRecordComponent") // They only carry a row's bytes, and are never compared.
record StoredEntry(long leaf, String chain, byte[] bytes, byte[] subtrees, List<Text> texts) {
  record Text(String name, byte[] salt, byte[] content) {
    boolean belongsTo(Entry entry) {
      return SaltedDigest.matches(entry.data().path(name).stringValue(""), salt, content);
    }
  }

  /** One sentence for each text that is not the one whose digest the entry holds. */
  List<String> alteredTexts(Entry entry) {
    return texts.stream()
        .filter(text -> !text.belongsTo(entry))
        .map(text ->
            "The text %s of entry %d does not match its digest."
                .formatted(Printable.quoted(text.name()), leaf))
        .toList();
  }

  /** The names in its data. A row that is no entry has none. */
  Collection<String> memberNames() {
    try {
      return StrictJson.parse(new String(bytes, UTF_8), "It").object("data").node().propertyNames();
    } catch (Unverifiable e) {
      return List.of();
    }
  }

  /** Whether each of these lower-case words is in the entry or in one of its texts. */
  boolean holds(List<String> words) {
    return words.isEmpty() || words.stream().allMatch(searchable()::contains);
  }

  /** In lower case. */
  String searchable() {
    String entry = new String(bytes, UTF_8);
    // What follows the data is hashes and a signature, in which any short word turns up by chance.
    int end = entry.lastIndexOf(",\"format\":");
    return Stream.concat(
            Stream.of(end < 0 ? entry : entry.substring(0, end)),
            texts.stream().map(text -> new String(text.content(), UTF_8)))
        .collect(Collectors.joining("\n"))
        .toLowerCase(Locale.ROOT);
  }
}
