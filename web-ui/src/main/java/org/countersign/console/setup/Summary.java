package org.countersign.console.setup;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.app.team.Proposal;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.team.BotForm;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;

/** What the wizard is about to create. */
final class Summary {
  private Summary() {}

  static Div of(Proposal proposal, Set<String> secrets) {
    TeamSpec team = proposal.after();
    Div facts = Boxes.div("summary", line(t("Team"), team.name()));
    for (RepositorySpec repository : team.repositories()) {
      facts.add(
          line(
              t("Repository"),
              repository.name(),
              repository.isKept() ? t("kept by this server") : repository.url()));
      if (!repository.gate().isEmpty()) {
        facts.add(line(t("Gate command"), repository.gate()));
      }
    }
    team.providers()
        .forEach(provider -> facts.add(line(t("Provider"), provider.name(), provider.baseUrl())));
    for (BotSpec bot : team.bots()) {
      facts.add(
          line(
              BotForm.roleName(bot.role().word()),
              bot.name(),
              BotForm.harnessName(bot.harness().word())));
    }
    secrets.forEach(name -> facts.add(line(t("Secret"), name, t("stored encrypted"))));
    Div summary = Boxes.stack(facts);
    proposal.effect().warnings().stream()
        .map(Texts::withoutCommands)
        .forEach(warning ->
            summary.add(
                Tone.WARNING.notice(t("Before the first task"), Texts.prose(told(warning)))));
    summary.add(
        Texts.hint(
            t(
                "You become its admin, lead and approver. The team has no cap on spending until you set one in its settings, where all of this can be changed.")),
        new Fold(
            new Span(t("The same as a team file")),
            () -> Boxes.div("padded", Texts.block(proposal.text()))));
    return summary;
  }

  private static Div line(String label, String value, String... details) {
    Div values = Boxes.row(Texts.span("strong prose", value));
    Stream.of(details).forEach(detail -> values.add(Texts.span("hint", detail)));
    return new Div(Texts.span("hint", label), values);
  }
}
