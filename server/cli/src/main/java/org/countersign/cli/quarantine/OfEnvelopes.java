package org.countersign.cli.quarantine;

import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import picocli.CommandLine.Mixin;

/** A command about one team's envelopes. */
abstract class OfEnvelopes implements Callable<Integer> {
  final Output output;
  final ApiClient api;

  @Mixin private final TeamOption team = new TeamOption();

  OfEnvelopes(Invocation invocation) {
    this.output = invocation.output();
    this.api = ApiClient.of(invocation);
  }

  /** The parameter that asks for older ones, or nothing. */
  static String olderThan(String id) {
    return id.isBlank() ? "" : ApiClient.path("before=%s", id.strip());
  }

  /** A route below the team's. */
  final String path(String pattern, Object... values) {
    return ApiClient.path("/teams/%s", team.resolve(api)) + ApiClient.path(pattern, values);
  }
}
