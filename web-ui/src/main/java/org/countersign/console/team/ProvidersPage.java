package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Connections;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.team.Price;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.Tier;

/** A team's providers, with their models and prices. */
@Dependent
@Route(value = "teams/:team/settings/providers", layout = Frame.class)
public final class ProvidersPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private record Line(ProviderSpec provider, boolean lacksKey) {}

  @Inject
  ProvidersPage(TeamDesk desk) {
    super(desk, Tab.PROVIDERS);
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Live<Line> rows = new Live<>("rows", this::row);
    Paragraph none = Texts.prose(t("The team has no provider, so its bots can call no model."));
    add(
        Boxes.panel(
            t("Providers"),
            introduction(
                t(
                    "Where the bots' model runs. Their calls go through this server, which adds the key."),
                t("Add a provider")),
            rows,
            none));
    return () -> {
      List<TeamView.Secret> secrets = desk.teams.get(caller, team).secrets();
      rows.showAll(
          desk.forms.policy(caller, team).providers().stream()
              .map(provider ->
                  new Line(
                      provider,
                      secrets.stream()
                          .anyMatch(secret ->
                              !secret.set() && secret.name().equals(provider.keySecret()))))
              .toList());
      none.setVisible(!rows.isVisible());
    };
  }

  private Component row(Line line) {
    ProviderSpec provider = line.provider();
    Div title = Boxes.row(entry(provider.name()));
    if (line.lacksKey()) {
      title.add(Tone.WARNING.badge(t("Key not set")));
    }
    Div row =
        Boxes.div(
            "stack tight",
            title,
            Boxes.div(
                "facts",
                new Span(ProviderForm.apiName(provider.api().word())),
                Texts.span("", provider.baseUrl())));
    for (Tier tier : List.of(Tier.values()).reversed()) {
      String model = provider.tiers().get(tier);
      if (model != null) {
        Price price = provider.prices().get(model);
        row.add(
            Boxes.row(
                Tone.PLAIN.badge(Texts.label(tier)),
                Texts.code(model),
                Texts.span(
                    "hint",
                    price == null
                        ? t("no price")
                        : t(
                            "%s in and %s out, for a million tokens",
                            price.input(), price.output()))));
      }
    }
    row.add(connectionTest(provider.name(), new Connections.Choice(null, provider.name(), null)));
    return row;
  }
}
