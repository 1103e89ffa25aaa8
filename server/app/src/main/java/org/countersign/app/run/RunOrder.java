package org.countersign.app.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.guard.Plan;
import org.countersign.core.harness.Launch;
import org.countersign.core.harness.Transcript;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.NamedService;
import org.countersign.core.task.RunView;
import org.countersign.core.team.Casting.Cast;
import org.jspecify.annotations.Nullable;

/**
 * What to run.
 *
 * @param cast the bot; setup and gate have none, and so no model and no key
 * @param notes what a person should know of the workspace
 * @param plan the packages that it may install without asking
 * @param facts more for its first entry in the ledger
 */
record RunOrder(
    RunView.Kind kind,
    @Nullable Cast cast,
    Launch launch,
    Transcript transcript,
    List<Mount> mounts,
    @Nullable Path standardInput,
    List<String> toolchain,
    Confinement sandbox,
    Limits limits,
    List<String> notes,
    String prompt,
    Plan plan,
    Map<String, Object> facts) {

  /** A fact by which a guess at a text could be tested. It enters the ledger as a text does. */
  record Salted(String text) {}

  /** Its hosts, and the addresses of its services. */
  List<String> network() {
    return Stream.concat(
            sandbox.network().stream(), sandbox.services().stream().map(NamedService::address))
        .toList();
  }

  /** The most bytes that it may send to its hosts, if there is a limit. */
  @Nullable Long upload() {
    return cast == null ? null : cast.bot().limits().upload();
  }

  /** The same for two orders only if one's run can stand for the other's. */
  String digest(Venue site, String image) {
    // Two evaluators side by side may be told the very same, and one run is not two reviews.
    Object branch = site.isShared() ? facts.getOrDefault("step", "") : "";
    return Sha256.hex(
        branch
            + Json.write(
                List.of(
                    kind,
                    site.commit(),
                    site.base(),
                    cast == null ? "" : cast.bot(),
                    launch.command(),
                    new TreeMap<>(launch.environment()),
                    sandbox,
                    prompt,
                    image,
                    mounts.stream().map(Mount::target).toList())));
  }

  /** Says which hosts it may reach, if any. */
  Optional<String> reach() {
    String who = cast == null ? "The " + kind.word() : "The bot " + cast.bot().name();
    return network().isEmpty()
        ? Optional.empty()
        : Optional.of("%s may reach %s.".formatted(who, String.join(", ", network())));
  }
}
