package org.countersign.cli.cluster;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.embedded.LocalHome;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code cluster}. */
@Command(
    name = "cluster",
    description = "Prepare an installation on Kubernetes.",
    subcommands = ClusterCommand.Keys.class)
public final class ClusterCommand {
  @Command(
      name = "keys",
      description = {
        "Print wrapping keys as two Secrets, for `kubectl create -f -`.",
        "They are new each time. Keep a copy: the database is of no use without them."
      })
  static final class Keys implements Callable<Integer> {
    private final Invocation invocation;

    @Option(
        names = "--namespace",
        paramLabel = "NAME",
        description = "The namespace of the Secrets. Default: that of kubectl.")
    private @Nullable String namespace;

    @Option(
        names = "--from-home",
        description = "Print the home's keys, to move its database into a cluster.")
    private boolean fromHome;

    Keys(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() throws IOException {
      if (namespace != null && !namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
        throw Refusal.badInput(
            "usage",
            "%s cannot be a namespace.".formatted(Printable.quoted(namespace)),
            "Write up to 63 small letters, digits and dashes.");
      }
      SharedKeys keys = fromHome ? SharedKeys.of(LocalHome.of(invocation)) : SharedKeys.fresh();
      List<Object> secrets =
          List.of(
              secret("countersign-provider-keys", keys.forProviders()),
              secret("countersign-keys", keys.others()));
      Output output = invocation.output();
      output.document(Map.of("apiVersion", "v1", "kind", "List", "items", secrets));
      return 0;
    }

    private Map<String, Object> secret(String name, Map<String, String> data) {
      return Map.of(
          "apiVersion",
          "v1",
          "kind",
          "Secret",
          "metadata",
          namespace == null ? Map.of("name", name) : Map.of("name", name, "namespace", namespace),
          // A second run must not replace the keys that the database depends on.
          "immutable",
          true,
          "data",
          data);
    }
  }
}
