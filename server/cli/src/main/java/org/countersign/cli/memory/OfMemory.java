package org.countersign.cli.memory;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.PageView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command about one team's memory. */
abstract class OfMemory implements Callable<Integer> {
  final Invocation invocation;
  final Output output;
  final ApiClient api;

  @Mixin private final TeamOption team = new TeamOption();

  OfMemory(Invocation invocation) {
    this.invocation = invocation;
    this.output = invocation.output();
    this.api = ApiClient.of(invocation);
  }

  /** A route below the team's. */
  final String path(String pattern, Object... values) {
    return ApiClient.path("/teams/%s", team.resolve(api)) + ApiClient.path(pattern, values);
  }

  final int saved(PageView page) {
    output.result(
        page, () -> output.line("%s is now at version %d.".formatted(page.id(), page.version())));
    return 0;
  }

  static String line(Hit hit) {
    return "%s %s%s: %s"
        .formatted(hit.kind().word(), hit.id(), from(hit.peer()), Printable.clip(hit.title(), 100));
  }

  /** Follows an id, and so stands before any of the peer's own words. */
  static String from(@Nullable String peer) {
    return peer == null ? "" : " (from the peer %s)".formatted(peer);
  }

  static String second(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
