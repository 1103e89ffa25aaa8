package org.countersign.cli.invocation;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
public final class CommonOptions {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description =
          "The embedded default's data. Default: COUNTERSIGN_HOME, else in XDG_DATA_HOME.")
  @Nullable String home;

  @Option(
      names = "--server",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = "Talk to this server, with the token in COUNTERSIGN_TOKEN.")
  @Nullable String server;

  @Option(
      names = "--json",
      arity = "0",
      scope = ScopeType.INHERIT,
      description = "Print one JSON document on standard output.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Print the version.")
  boolean version;

  CommonOptions() {}
}
