package org.countersign.app.team;

import jakarta.inject.Inject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.core.Refusal;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;

/** What would stop a valid team's first task, so far as that shows without contacting anyone. */
@Service
final class Warnings {
  private final HarnessCatalogue harnesses;

  @Inject
  Warnings(HarnessCatalogue harnesses) {
    this.harnesses = harnesses;
  }

  List<String> about(TeamSpec policy) {
    List<String> found = new ArrayList<>();
    for (Role role : List.of(Role.WORKER, Role.REVIEW)) {
      if (policy.botsWith(role).isEmpty()) {
        found.add(
            "No bot has the role %s. Add one before you submit a brief.".formatted(role.word()));
      }
    }
    for (RepositorySpec repository : policy.repositories()) {
      if (repository.url().startsWith("/") && !Files.exists(Path.of(repository.url()))) {
        found.add("There is no repository at %s. Correct its url.".formatted(repository.url()));
      }
    }
    Stream.concat(
            policy.repositories().stream().map(RepositorySpec::toolchain),
            policy.bots().stream().map(BotSpec::toolchain))
        .flatMap(List::stream)
        .filter(folder -> !Files.isDirectory(Path.of(folder)))
        .forEach(folder -> found.add("The toolchain folder %s does not exist.".formatted(folder)));
    for (BotSpec bot : policy.bots().stream().flatMap(each -> each.routes().stream()).toList()) {
      try {
        harnesses.require(bot);
      } catch (Refusal missing) {
        found.add(missing.getMessage());
      }
    }
    return found.stream().distinct().toList();
  }
}
