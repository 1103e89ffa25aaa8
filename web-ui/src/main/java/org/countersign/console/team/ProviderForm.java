package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.team.Connections;
import org.countersign.app.team.TeamView;
import org.countersign.console.form.ChoiceInput;
import org.countersign.console.form.Input;
import org.countersign.console.form.TableInput;
import org.countersign.console.form.TextInput;
import org.countersign.console.page.Boxes;
import org.countersign.core.team.ConnectionReport;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Effort;
import org.countersign.core.team.TeamDocument;
import org.jspecify.annotations.Nullable;

/** A model API, with its key, its model for each tier, and its prices. */
public final class ProviderForm extends ConnectedForm {
  private static final long serialVersionUID = 1L;

  private static final Map<String, String> VENDORS =
      Map.of("anthropic", "https://api.anthropic.com", "openai", "https://api.openai.com");

  private final TextInput url =
      line(
              "base_url",
              t("API address"),
              t("The vendor's, or that of your own model server or proxy."))
          .required();
  private final TextInput strong =
      line("tiers.strong", t("Strong model"), t("For most work, and for all reviews."));
  private final List<TextInput> models =
      List.of(
          strong,
          line("tiers.mid", t("Mid model"), t("For briefs that ask for it.")),
          line("tiers.light", t("Light model"), t("For routine changes.")));

  public ProviderForm(TeamDocument document, String existing, List<TeamView.Secret> secrets) {
    super(
        document,
        TeamDocument.PROVIDERS,
        existing,
        t("Provider name"),
        t("What bots call it."),
        new Credential(
            "key_secret",
            "_KEY",
            KeyPurpose.PROVIDER,
            t("API key"),
            t(
                "It is stored encrypted, and no bot sees it. A model server of your own may need none.")),
        secrets);
    ChoiceInput api =
        choice(
            "api",
            t("Kind of API"),
            t("Most model servers speak that of OpenAI."),
            List.of("anthropic", "openai"),
            ProviderForm::apiName);
    if (isNew()) {
      api.onChange(() -> {
        if (url.text().isEmpty() || VENDORS.containsValue(url.text())) {
          url.set(VENDORS.getOrDefault(api.text(), ""));
        }
      });
      api.set("anthropic");
      nameField.set(document.names(TeamDocument.PROVIDERS).isEmpty() ? "main" : "");
    }
    String unset = t("As the harness has it");
    add(
        named(api),
        url,
        secret,
        connection,
        Boxes.div("pair three", models.toArray(Component[]::new)),
        fold(
            t("Prices"),
            table(
                "prices",
                t("Prices"),
                t("For a million tokens. A budget in money needs the price of each model in use."),
                t("Add a price"),
                TableInput.Shape.MAPPINGS,
                new TableInput.Column("model", t("Model")),
                new TableInput.Column("input", t("Input")),
                new TableInput.Column("output", t("Output")),
                new TableInput.Column("cache_read", t("Cache read")),
                new TableInput.Column("cache_write", t("Cache write")))),
        fold(
            t("Reasoning effort"),
            Boxes.div(
                "pair three",
                choice(
                    "efforts.strong", t("Effort of the strong model"), "", unset, Effort.values()),
                choice("efforts.mid", t("Effort of the mid model"), "", unset, Effort.values()),
                choice(
                    "efforts.light", t("Effort of the light model"), "", unset, Effort.values()))),
        fold(
            t("Data class and secret"),
            pair(
                choice(
                    "receives",
                    t("Data that it may receive"),
                    t("Work of a higher class never goes there."),
                    t("Internal (default)"),
                    DataClass.values()),
                choice(
                    "auth",
                    t("How the key is sent"),
                    "",
                    List.of("", "bearer"),
                    word -> word.isEmpty() ? t("As the API has it") : t("As a bearer token"))),
            secretName));
    Stream.of(api, url, secretName).forEach(input -> input.onChange(connection::forget));
  }

  static String apiName(String word) {
    return word.equals("anthropic") ? "Anthropic" : "OpenAI";
  }

  /** For a first team, whose bots go by the tier. */
  public void requireStrongModel() {
    strong.required();
  }

  @Override
  void onConnected(ConnectionReport report) {
    if (!report.models().isEmpty()) {
      models.forEach(field -> field.suggest(report.models()));
    }
  }

  @Override
  Input address() {
    return url;
  }

  @Override
  TeamDocument forTest(TeamDocument edited) {
    return edited.with(List.of(TeamDocument.BOTS), TeamDocument.ABSENT);
  }

  @Override
  Connections.Choice choice(@Nullable String typed) {
    return new Connections.Choice(null, name(), typed);
  }
}
