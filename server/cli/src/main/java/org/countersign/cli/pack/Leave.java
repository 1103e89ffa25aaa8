package org.countersign.cli.pack;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Request;
import org.countersign.core.render.Plan;
import org.countersign.core.request.RequestList;
import org.countersign.core.request.RequestView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The clearances that a rendering needs. All are found before the first is spent. */
final class Leave {
  private static final int MOST = 10_000;
  private static final int LONGEST_REASON = 1_500;

  private record Need(Effect act, String target, String digest, String reason) {
    boolean isFor(RequestView request) {
      return request.terms().path("act").asString("").equals(act.word())
          && request.terms().path("target").asString("").equals(target)
          && request.terms().path("digest").asString("").equals(digest);
    }
  }

  private final Invocation invocation;
  private final ApiClient api;
  private final String team;
  private final List<Need> needs = new ArrayList<>();
  private @Nullable List<RequestView> clearances;

  Leave(Invocation invocation, ApiClient api, String team) {
    this.invocation = invocation;
    this.api = api;
    this.team = team;
  }

  /** A yes that was spent stands for as long as it is about the same bots, surfaces and limits. */
  void toLoosen(List<String> gaps) {
    Need need =
        new Need(
            Effect.PUBLISH,
            "pack/%s/restricted".formatted(team),
            Sha256.hex(Json.write(gaps)),
            "Render bots where these limits do not hold. " + String.join(" ", gaps));
    if (find(need, Request.State.SPENT).isEmpty()) {
      needs.add(need);
    }
  }

  void toOverwrite(Plan plan, List<String> paths) {
    needs.add(
        new Need(
            Effect.OVERWRITE,
            "pack/" + team,
            plan.digest(),
            "Replace by the rendered pack all that stands in: " + String.join(", ", paths)));
  }

  void spend() {
    List<Need> open =
        needs.stream().filter(need -> find(need, Request.State.IN_FORCE).isEmpty()).toList();
    if (!open.isEmpty()) {
      throw Refusal.refused(
          "clearance-needed",
          "This needs a clearance, and nothing was changed.",
          open.stream()
              .map(this::next)
              .collect(
                  Collectors.joining(
                      "\n", "", "\nOnce that is approved, run this command again.")));
    }
    for (Need need : needs) {
      String id = find(need, Request.State.IN_FORCE).orElseThrow().id();
      var _ =
          api.post(
              ApiClient.path("/teams/%s/requests/%s/use", team, id),
              Map.of("act", need.act(), "target", need.target(), "digest", need.digest()),
              RequestView.class);
      invocation.output().progress("Spent the clearance %s.".formatted(id));
    }
  }

  private String next(Need need) {
    return find(need, Request.State.PENDING)
        .or(() -> find(need, Request.State.CONDITIONAL))
        .map(waiting ->
            "The clearance %s is still %s.".formatted(waiting.id(), waiting.state().word()))
        .orElseGet(() ->
            "Ask for it:\n  "
                + invocation.command(
                    "clearance request --team %s --act %s --target %s --digest %s --reason %s"
                        .formatted(
                            ShellWord.quote(team),
                            need.act().word(),
                            ShellWord.quote(need.target()),
                            need.digest(),
                            ShellWord.quote(Printable.clip(need.reason(), LONGEST_REASON)))));
  }

  private Optional<RequestView> find(Need need, Request.State state) {
    if (clearances == null) {
      String path =
          ApiClient.path("/teams/%s/requests?all=true&limit=%s&kind=clearance", team, MOST);
      clearances = api.get(path, RequestList.class).requests();
    }
    return clearances.stream()
        .filter(each -> each.state() == state && need.isFor(each))
        .findFirst();
  }
}
