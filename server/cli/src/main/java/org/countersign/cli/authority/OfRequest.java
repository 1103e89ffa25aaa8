package org.countersign.cli.authority;

import org.countersign.cli.invocation.Invocation;
import picocli.CommandLine.Parameters;

/** A command about the request that its first argument names. */
abstract class OfRequest extends OfTeam {
  @Parameters(index = "0", paramLabel = "ID", description = "Its whole id, such as W-1a2b3c4d.")
  String id = "";

  OfRequest(Invocation invocation) {
    super(invocation);
  }

  final String route(String rest) {
    return path("/requests/%s", id.strip()) + rest;
  }
}
