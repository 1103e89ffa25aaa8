package org.countersign.cli.authority;

import java.util.Objects;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Named;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the requests of the kind that its parent command names, or of all kinds. */
@Command(name = "list", description = "List those that wait or are in force, newest first.")
final class ListRequests extends OfTeam {
  private static final int MOST = 10_000;

  @picocli.CommandLine.Spec private picocli.CommandLine.Model.@Nullable CommandSpec spec;

  @Option(names = "--all", description = "The closed ones too.")
  private boolean all;

  ListRequests(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    String kind =
        Named.parse(Terms.Kind.class, Objects.requireNonNull(spec).parent().name())
            .map(each -> "&kind=" + each.word())
            .orElse("");
    RequestReport.print(
        output, api.get(path("/requests?all=%s&limit=%s", all, MOST) + kind, RequestList.class));
    return 0;
  }
}
