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
import org.countersign.core.sandbox.Placement;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;

/** What would stop a valid team's first task, so far as that shows without contacting anyone. */
@Service
final class Warnings {
  private final HarnessCatalogue harnesses;
  private final RunnerSettings runner;

  @Inject
  Warnings(HarnessCatalogue harnesses, RunnerSettings runner) {
    this.harnesses = harnesses;
    this.runner = runner;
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
    found.addAll(
        runner.runner() == RunnerSettings.Kind.LOCAL ? onLocalRunner(policy) : inImages(policy));
    for (BotSpec bot : policy.bots().stream().flatMap(each -> each.routes().stream()).toList()) {
      try {
        harnesses.require(bot);
      } catch (Refusal missing) {
        found.add(missing.getMessage());
      }
    }
    return found.stream().distinct().toList();
  }

  private static List<String> onLocalRunner(TeamSpec policy) {
    List<String> found = new ArrayList<>();
    Stream.concat(
            policy.repositories().stream().map(RepositorySpec::toolchain),
            policy.bots().stream().map(BotSpec::toolchain))
        .flatMap(List::stream)
        .filter(folder -> !Files.isDirectory(Path.of(folder)))
        .forEach(folder -> found.add("The toolchain folder %s does not exist.".formatted(folder)));
    images(policy)
        .forEach(image ->
            found.add(
                "The image %s is not used, since this server has the local runner. Its sandboxes get their tools from toolchain."
                    .formatted(image)));
    return found;
  }

  private List<String> inImages(TeamSpec policy) {
    List<String> found = new ArrayList<>();
    for (String image : images(policy)) {
      try {
        runner.imageFor(new Placement(Placement.NONE.organisation(), Placement.NONE.team(), image));
      } catch (Refusal notPermitted) {
        found.add(notPermitted.getMessage());
      }
    }
    for (RepositorySpec repository : policy.repositories()) {
      if (repository.image() == null && !repository.toolchain().isEmpty()) {
        found.add(ignoredToolchain(repository.name()));
      }
      policy.bots().stream()
          .filter(bot -> bot.imageIn(repository) == null && !bot.toolchain().isEmpty())
          .forEach(bot -> found.add(ignoredToolchain(bot.name())));
    }
    return found;
  }

  private static String ignoredToolchain(String of) {
    return "The toolchain of %s is not used, since this server runs sandboxes from images. Name an image that has those tools."
        .formatted(of);
  }

  private static List<String> images(TeamSpec policy) {
    return Stream.concat(
            policy.repositories().stream().flatMap(each -> Stream.ofNullable(each.image())),
            policy.bots().stream().flatMap(each -> Stream.ofNullable(each.image())))
        .toList();
  }
}
