package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.core.browse.EntryView;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.Unverifiable;
import tools.jackson.databind.JsonNode;

/** Shows an entry of any kind by its data and texts, once it has been checked. */
record EntryViews(LedgerKeys keys, Names names) {
  EntryView of(StoredEntry row) {
    Entry entry;
    try {
      entry = keys.open(row);
    } catch (Unverifiable e) {
      return EntryView.altered(row.leaf(), e.getMessage());
    }
    List<String> altered = row.alteredTexts(entry);
    if (!altered.isEmpty()) {
      return EntryView.altered(row.leaf(), altered.getFirst());
    }
    Map<String, String> texts = new HashMap<>();
    row.texts().forEach(text -> texts.put(text.name(), new String(text.content(), UTF_8)));
    List<EntryView.Member> data = new ArrayList<>();
    for (var member : entry.data().properties()) {
      String text = texts.get(member.getKey());
      data.add(
          new EntryView.Member(
              member.getKey(), text == null ? words(member.getValue()) : text, text != null));
    }
    return new EntryView(
        entry.index(),
        entry.time(),
        entry.kind(),
        entry.actor(),
        names.ofActor(entry.actor()),
        entry.chain(),
        data,
        null);
  }

  private String words(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(member -> member.getKey() + ": " + inner(member.getValue()))
          .collect(Collectors.joining(", "));
    }
    if (value.isArray()) {
      boolean nested = value.valueStream().anyMatch(JsonNode::isContainer);
      return value.valueStream().map(this::words).collect(Collectors.joining(nested ? "\n" : ", "));
    }
    return value.isNull() ? "" : names.ofValue(value.asString());
  }

  private String inner(JsonNode value) {
    return value.isContainer() ? "(" + words(value) + ")" : words(value);
  }
}
