package org.countersign.app.pack;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.app.git.Hunks;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.pack.PackBase;
import org.countersign.core.pack.PackDifference;
import org.countersign.core.pack.PackHistory;
import org.countersign.core.team.PackExtension;
import org.jspecify.annotations.Nullable;

/** The versions of one pack, oldest first. */
final class Versions {
  private final List<PackHistory.Version> lines = new ArrayList<>();
  private final List<State> states = new ArrayList<>();

  /** All that a version is made of. */
  record State(PackBase base, PackExtension team, List<String> rules) {
    static State of(PackBase base) {
      return new State(base, PackExtension.NONE, List.of());
    }

    PackDifference since(State earlier) {
      Map<String, String> before = earlier.texts();
      Map<String, String> after = texts();
      return new PackDifference(
          Stream.concat(before.keySet().stream(), after.keySet().stream())
              .distinct()
              .sorted()
              .map(path ->
                  new PackDifference.Changed(
                      path,
                      Hunks.between(before.getOrDefault(path, ""), after.getOrDefault(path, ""))))
              .filter(changed -> !changed.hunks().isEmpty())
              .toList());
    }

    private Map<String, String> texts() {
      return base.texts(team, rules);
    }
  }

  /** Adds nothing if it is the same as the last. */
  void add(State state, String by, Instant at, @Nullable Long entry) {
    State last = states.isEmpty() ? null : states.getLast();
    if (state.equals(last)) {
      return;
    }
    PackHistory.Part part = PackHistory.Part.RELEASE;
    if (last != null && last.base().equals(state.base())) {
      part = PackHistory.Part.TEAM;
    } else if (last != null && !last.base().extension().equals(state.base().extension())) {
      part = PackHistory.Part.ORGANISATION;
    }
    states.add(state);
    String digest = Sha256.hex(Json.write(state.base().extendedBy(state.team())));
    lines.add(new PackHistory.Version(states.size(), part, by, at, digest, entry));
  }

  PackHistory history() {
    State now = states.getLast();
    PackBase base = now.base().updatedTo(PackLedger.RELEASE);
    List<String> notApplied = new ArrayList<>(base.notApplied(now.team()));
    PackLedger.RELEASE
        .tools()
        .forEach((role, tools) ->
            tools.stream()
                .filter(tool -> !base.tools().getOrDefault(role, tools).contains(tool))
                .map(tool ->
                    "This release would give the role %s the tool %s, once an admin of the organisation accepts that."
                        .formatted(role, tool.word()))
                .forEach(notApplied::add));
    return new PackHistory(lines.reversed(), base.toolsOf(now.team()), notApplied);
  }

  /** By default, to the newest and from the one before. */
  PackDifference difference(@Nullable Integer from, @Nullable Integer to) {
    int end = Objects.requireNonNullElse(to, states.size());
    State later = state(end);
    return later.since(state(from == null ? Math.max(1, end - 1) : from));
  }

  private State state(int number) {
    if (number < 1 || number > states.size()) {
      throw Refusal.notFound(
          "version-unknown",
          "The pack has no version %d.".formatted(number),
          "See `countersign pack history`.");
    }
    return states.get(number - 1);
  }
}
