package org.countersign.app.budget;

import static org.countersign.app.task.Services.get;

import java.util.List;
import java.util.Map;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.cli.standin.StandInModel;

/** Gives a team's worker the stand-in as its provider. An answer of the model m costs 0.30. */
public final class Priced {
  public static final String KEY = "plum-7741-river";

  private Priced() {}

  public static void apply(TestTeam team, String api, StandInModel model, Map<String, ?> budget) {
    Map<String, ?> prices = Map.of("m", Map.of("input", 0, "output", 15_000));
    String url = model.url().toString();
    team.teamKeys.put(
        "providers",
        List.of(
            Map.of(
                "name",
                "main",
                "api",
                api,
                "base_url",
                url,
                "key_secret",
                "KEY",
                "prices",
                prices)));
    team.teamKeys.put("budget", budget);
    team.workerKeys.put("provider", "main");
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "KEY", KEY);
  }
}
