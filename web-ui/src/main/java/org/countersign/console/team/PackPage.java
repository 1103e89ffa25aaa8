package org.countersign.console.team;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.ListItem;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.UnorderedList;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Collectors;
import org.countersign.app.pack.TeamPacks;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Renderings;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.pack.PackHistory;
import org.countersign.core.render.RenderScope;
import org.countersign.core.render.RenderedFile;
import org.countersign.core.render.Rendering;

/**
 * What the team adds to the pack, its versions, and what {@code pack render} would write for each
 * surface.
 */
@Dependent
@Route(value = "teams/:team/settings/pack", layout = Frame.class)
public final class PackPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final Renderings renderings;
  private final TeamPacks packs;

  @Inject
  PackPage(TeamDesk desk, Renderings renderings, TeamPacks packs) {
    super(desk, Tab.PACK);
    this.renderings = renderings;
    this.packs = packs;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Live<RenderedFile> shared = new Live<>("stack tight", PackPage::file);
    Live<Rendering.Part> surfaces = new Live<>("stack", this::surface);
    String of = team;
    Live<PackHistory> versions =
        new Live<>(
            "stack",
            history ->
                PackParts.history(history, (from, to) -> packs.difference(caller, of, from, to)));
    Div place = new Div();
    edit(place, PackForm::new);
    add(
        Boxes.div(
            "introduction",
            Texts.hint(
                t(
                    "Bots get the shipped pack, then what the organisation adds, then what the team adds.")),
            Links.button(OrganisationPackPage.ADDRESS, t("The organisation's pack"))),
        place,
        versions,
        Boxes.panel(
            t("The team on your own machine"),
            Texts.hint(
                t(
                    "Run this in a repository's root. It writes the rules and the bots for the agent CLIs below, and leaves your own text as it is.")),
            Boxes.copyable(t("the command"), command()),
            shared),
        surfaces);
    return () -> {
      Rendering rendering = renderings.of(caller, team, RenderScope.DEFAULT);
      versions.show(packs.history(caller, of));
      shared.show(rendering.shared());
      surfaces.showAll(rendering.surfaces());
    };
  }

  private Component surface(Rendering.Part part) {
    String command = command() + " --surface " + part.surface().word();
    Section panel =
        Boxes.panel(
            t("For %s", part.surface().title()),
            Boxes.div(
                "pair",
                sentences(t("It enforces"), part.enforces()),
                sentences(t("It does not enforce"), part.cannot())));
    if (!part.gaps().isEmpty()) {
      UnorderedList bots = new UnorderedList();
      for (Rendering.Gap gap : part.gaps()) {
        String limits = gap.limits().stream().map(Words::told).collect(Collectors.joining(" "));
        bots.add(new ListItem(Texts.name(gap.bot()), new Text(": " + Texts.line(limits))));
      }
      panel.add(
          Tone.WARNING.notice(
              t("Left out, since their limits would not hold"),
              bots,
              new Paragraph(
                  around(
                      "With %s and an approver's clearance, they are written all the same.",
                      Texts.code("--restricted")))));
    }
    Div files = Boxes.div("stack tight");
    part.files().forEach(file -> files.add(file(file)));
    panel.add(
        files,
        Texts.hint(t("To have only these, and none of the other agent CLIs' files:")),
        Boxes.copyable(t("the command for %s", part.surface().title()), command));
    return panel;
  }

  private static Div sentences(String title, List<String> sentences) {
    return new Div(
        Texts.span("strong", title), Texts.bullets(sentences.stream().map(Words::told).toList()));
  }

  private static Component file(RenderedFile file) {
    return new Fold(
        Texts.code(file.path()),
        () -> Boxes.div("padded", Texts.recorded(Texts.block(file.text()))));
  }

  private String command() {
    return "countersign pack render --team " + team;
  }
}
