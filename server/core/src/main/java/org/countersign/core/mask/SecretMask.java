package org.countersign.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Replaces each of a team's secrets by {@code [secret NAME]}. Several threads may share one. */
public final class SecretMask {
  public static final SecretMask NONE = new SecretMask(List.of());

  private static final int BUFFER_BYTES = 8192;

  private final List<String> names;
  private final Automaton automaton;

  /** Takes names with their values. A name may come twice, as when a new value awaits approval. */
  public SecretMask(List<Map.Entry<String, String>> secrets) {
    names = secrets.stream().map(Map.Entry::getKey).toList();
    automaton =
        new Automaton(secrets.stream().map(Map.Entry::getValue).map(Spellings::of).toList());
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  public MaskedStream stream() {
    return new MaskedStream(automaton.search(), names);
  }

  public byte[] in(byte[] bytes) {
    return stream().last(bytes);
  }

  public String in(String text) {
    return new String(in(text.getBytes(UTF_8)), UTF_8);
  }

  public List<String> in(List<String> texts) {
    return texts.stream().map(this::in).toList();
  }

  /** How often each secret occurs, by name. One that does not occur is left out. */
  public Map<String, Long> count(InputStream in) throws IOException {
    Map<String, Long> counts = new TreeMap<>();
    Automaton.Search search = automaton.search();
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
      for (int end = search.find(buffer, 0, size); end >= 0; end = search.find(buffer, end, size)) {
        counts.merge(names.get(search.secret()), 1L, Long::sum);
      }
    }
    return counts;
  }
}
