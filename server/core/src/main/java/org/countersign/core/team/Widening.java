package org.countersign.core.team;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds what a new policy allows that the old did not. What is not plainly narrower counts. */
public final class Widening {
  private Widening() {}

  /** As lines of {@link TeamSpec#differences}. Empty if the change only narrows. */
  public static List<String> between(TeamSpec old, TeamSpec now) {
    // Each narrowing is made to the old policy too, so that only the rest differs.
    TeamSpec narrowed =
        new TeamSpec(
            old.name(),
            kept(
                old.repositories(),
                now.repositories(),
                RepositorySpec::name,
                Widening::repository,
                _ -> false),
            kept(
                old.providers(),
                now.providers(),
                ProviderSpec::name,
                (was, is) -> was.receiving(DataWidening.receiver(was.receives(), is.receives())),
                _ -> false),
            kept(
                old.connectors(),
                now.connectors(),
                ConnectorSpec::name,
                ConnectorSpec::narrowedAs,
                _ -> false),
            // Without its first reviewer, a team's work goes to the next, who may be milder.
            // Without its last security bot, it goes to the approver alone.
            kept(
                old.bots(),
                now.bots(),
                BotSpec::name,
                Widening::bot,
                bot -> bot.role() == Role.SECURITY || !now.botsWith(bot.role()).isEmpty()),
            budget(old.budget(), now.budget()),
            now.authority().isLooserThan(old.authority()) ? old.authority() : now.authority(),
            SandboxWidening.ceiling(old.ceiling(), now.ceiling()),
            fewer(old.network(), now.network()),
            DataWidening.hosts(old.hostClasses(), now.hostClasses()),
            old.reviewOnOtherProvider() || now.reviewOnOtherProvider(),
            old.parallelRuns() == null
                ? now.parallelRuns()
                : lower(old.parallelRuns(), now.parallelRuns()),
            // No code can tell whether a new rule is stricter.
            old.rules(),
            old.method().narrowedAs(now.method()),
            now.deniedCommands().containsAll(old.deniedCommands())
                ? now.deniedCommands()
                : old.deniedCommands(),
            now.autonomy() == null ? null : old.autonomy());
    return TeamSpec.differences(narrowed, now);
  }

  private static <T> List<T> kept(
      List<T> old,
      List<T> now,
      Function<T, String> name,
      BinaryOperator<T> narrow,
      Predicate<T> removalWidens) {
    List<T> kept = new ArrayList<>();
    for (T was : old) {
      now.stream()
          .filter(is -> name.apply(is).equals(name.apply(was)))
          .findFirst()
          .map(is -> narrow.apply(was, is))
          .or(() -> Optional.of(was).filter(removalWidens))
          .ifPresent(kept::add);
    }
    return kept;
  }

  private static RepositorySpec repository(RepositorySpec old, RepositorySpec now) {
    return new RepositorySpec(
        old.name(),
        old.url(),
        old.credentialSecret(),
        old.hostKey(),
        old.branch(),
        old.deliver(),
        old.toolchain(),
        old.image(),
        old.setup(),
        fewer(old.network(), now.network()),
        old.gate(),
        now.gateFiles().containsAll(old.gateFiles()) ? now.gateFiles() : old.gateFiles(),
        Collections.min(List.of(old.gateTimeout(), now.gateTimeout())),
        old.gateLimits(),
        SandboxWidening.services(old.services(), now.services()),
        DataWidening.work(old.dataClass(), now.dataClass()),
        old.trustLevel() == null ? now.trustLevel() : old.trustLevel(),
        now.protectedPaths().containsAll(old.protectedPaths())
            ? now.protectedPaths()
            : old.protectedPaths(),
        now.sensitivePaths().containsAll(old.sensitivePaths())
            ? now.sensitivePaths()
            : old.sensitivePaths(),
        // A new one takes its paths from the default command.
        old.gates(),
        old.evidenceNotes() && now.evidenceNotes(),
        old.forge());
  }

  /**
   * A limit that nobody had set has a default, so that setting it may raise it. Upload has none.
   */
  private static BotSpec bot(BotSpec old, BotSpec now) {
    BotLimits was = old.limits();
    BotLimits is = now.limits();
    return new BotSpec(
        old.name(),
        old.role(),
        old.harness(),
        old.provider(),
        old.model(),
        old.tier(),
        old.command(),
        fewer(old.network(), now.network()),
        old.webSearch() && now.webSearch(),
        fewer(old.toolchain(), now.toolchain()),
        old.image(),
        new BotLimits(
            lower(was.time(), is.time()),
            lower(was.memory(), is.memory()),
            lower(was.processes(), is.processes()),
            lower(was.result(), is.result()),
            lower(was.turns(), is.turns()),
            was.upload() == null ? is.upload() : lower(was.upload(), is.upload())),
        old.budget() == null
            ? now.budget()
            : budget(old.budget(), Objects.requireNonNullElse(now.budget(), Budget.NONE)),
        old.until() == null || (now.until() != null && now.until().isBefore(old.until()))
            ? now.until()
            : old.until(),
        SandboxWidening.sandbox(old, now),
        old.handling().narrowedAs(now.handling()));
  }

  private static Budget budget(Budget old, Budget now) {
    return new Budget(
        cap(old.perRun(), now.perRun()),
        cap(old.perTask(), now.perTask()),
        cap(old.perDay(), now.perDay()),
        cap(old.perMonth(), now.perMonth()));
  }

  private static @Nullable Cap cap(@Nullable Cap old, @Nullable Cap now) {
    if (old == null || now == null) {
      return old == null ? now : old;
    }
    return new Cap(
        old.tokens() == null ? now.tokens() : lower(old.tokens(), now.tokens()),
        old.cost() == null ? now.cost() : lower(old.cost(), now.cost()));
  }

  private static List<String> fewer(List<String> old, List<String> now) {
    return old.containsAll(now) ? now : old;
  }

  private static <T extends Comparable<T>> @Nullable T lower(@Nullable T old, @Nullable T now) {
    return old != null && now != null && now.compareTo(old) < 0 ? now : old;
  }
}
