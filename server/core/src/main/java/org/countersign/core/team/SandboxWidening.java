package org.countersign.core.team;

import java.util.List;
import java.util.Objects;
import org.countersign.core.brief.PathRules;
import org.countersign.core.sandbox.BotSandbox;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.KeptStorage;
import org.countersign.core.sandbox.NamedService;
import org.countersign.core.sandbox.Profile;
import org.jspecify.annotations.Nullable;

/** For {@link Widening}: each gives the old value with the narrowings of the new one made to it. */
final class SandboxWidening {
  private static final PathRules EVERYTHING = PathRules.of(List.of("**"));
  private static final PathRules NOTHING = PathRules.of(List.of());

  private SandboxWidening() {}

  static List<NamedService> services(List<NamedService> old, List<NamedService> now) {
    return old.containsAll(now) ? now : old;
  }

  static @Nullable BotSandbox sandbox(BotSpec old, BotSpec now) {
    BotSandbox was = old.sandboxOrDefault();
    BotSandbox is = now.sandboxOrDefault();
    // What may be written may be read, so each of the two lists can widen the other.
    boolean readsNoMore = covers(was.readable(), is.readable());
    boolean writesNoMore =
        covers(was.write(), is.write() == null ? is.readable() : is.write())
            && (is.write() == null || covers(was.readable(), is.write()));
    return new BotSandbox(
        was.profile() == null ? is.profile() : was.profile(),
        readsNoMore ? is.read() : was.read(),
        writesNoMore ? is.write() : was.write(),
        is.denied().coversWithFolders(was.denied()) ? is.denyRead() : was.denyRead(),
        services(was.services(), is.services()),
        // A variable can make a bot stricter as well as milder, so that removing one counts too.
        was.env(),
        isWithin(is.storage(), was.storage()) ? is.storage() : was.storage());
  }

  static @Nullable Ceiling ceiling(@Nullable Ceiling old, @Nullable Ceiling now) {
    Ceiling was = Objects.requireNonNullElse(old, Ceiling.NONE);
    Ceiling is = Objects.requireNonNullElse(now, Ceiling.NONE);
    return new Ceiling(
        was.profile() == Profile.EXCLUSIVE ? was.profile() : is.profile(),
        was.network() == null
                || (is.network() != null && is.network().stream().allMatch(was::admitsHost))
            ? is.network()
            : was.network(),
        hasNoMoreServices(was, is) ? is.services() : was.services(),
        Boolean.FALSE.equals(was.webSearch()) ? was.webSearch() : is.webSearch(),
        covers(was.read(), is.read()) ? is.read() : was.read(),
        covers(was.write(), is.write()) ? is.write() : was.write(),
        Objects.requireNonNullElse(is.denyRead(), NOTHING)
                .coversWithFolders(Objects.requireNonNullElse(was.denyRead(), NOTHING))
            ? is.denyRead()
            : was.denyRead(),
        was.storage() == null || (is.storage() != null && is.storage() <= was.storage())
            ? is.storage()
            : was.storage());
  }

  /** Without a list of their own, services are held to network. */
  private static boolean hasNoMoreServices(Ceiling was, Ceiling is) {
    List<String> before = was.services();
    List<String> after = is.services();
    if (after == null) {
      return before == null
          || (is.network() != null && is.network().stream().allMatch(was::admitsServiceAt));
    }
    return (before == null && was.network() == null)
        || after.stream()
            .allMatch(entry ->
                Ceiling.isAddress(entry)
                    ? was.admitsServiceAt(entry)
                    : before != null && before.contains(entry));
  }

  private static boolean isWithin(@Nullable KeptStorage is, @Nullable KeptStorage was) {
    return is == null
        || (was != null && Objects.equals(is.shared(), was.shared()) && is.size() <= was.size());
  }

  /** Null stands for all paths. */
  private static boolean covers(@Nullable PathRules wide, @Nullable PathRules narrow) {
    return wide == null || wide.covers(Objects.requireNonNullElse(narrow, EVERYTHING));
  }
}
