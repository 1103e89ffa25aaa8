package org.countersign.core.integrity;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;

/** The enforcing parts as they were at one time. */
public record FoundParts(Instant time, SortedMap<String, String> digests, Set<String> unreadable) {
  /** In the order of the parts' names. */
  public List<Deviation> against(Map<String, String> pins) {
    Set<String> parts = new TreeSet<>(pins.keySet());
    parts.addAll(digests.keySet());
    parts.addAll(unreadable);
    return parts.stream()
        .filter(
            part -> unreadable.contains(part) || !Objects.equals(pins.get(part), digests.get(part)))
        .map(part -> new Deviation(part, stateOf(part, pins), pins.get(part), digests.get(part)))
        .toList();
  }

  private Deviation.State stateOf(String part, Map<String, String> pins) {
    if (unreadable.contains(part)) {
      return Deviation.State.UNREADABLE;
    }
    if (!digests.containsKey(part)) {
      return Deviation.State.MISSING;
    }
    return pins.containsKey(part) ? Deviation.State.MODIFIED : Deviation.State.UNLISTED;
  }
}
