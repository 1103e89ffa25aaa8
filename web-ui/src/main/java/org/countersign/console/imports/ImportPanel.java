package org.countersign.console.imports;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.ClientCallable;
import com.vaadin.flow.component.HasValue;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.dependency.JavaScript;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.Autocomplete;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.dom.Element;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Links;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.core.file.FilePart;
import org.countersign.core.imports.ImportOptions;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.Tool;
import org.jspecify.annotations.Nullable;

/** Takes a file, shows its dry run, and only then offers to import it. */
@JavaScript("context://scripts/upload.js")
public final class ImportPanel extends Div {
  private static final long serialVersionUID = 1L;
  private static final int PART = 512 << 10;

  private final BiFunction<String, ImportOrder, ImportReport> importer;
  private final Consumer<FilePart> parts;
  private final Select<Tool> tool =
      Fields.choice("Tool", List.of(Tool.values()), ImportParts::name);
  private final TextField zone =
      Fields.line("Time zone", Times.zone().getId(), "For the cron lines of its schedule.");
  private final TextField key =
      Fields.line(
          "Signing key", "", "Without it, HMAC signatures are not checked. It is not stored.");
  private final TextField newTeam =
      Fields.line(
          "New team",
          "",
          "Leave it empty to add to this team. Files go only into a new team, or a team of one.");
  private final Select<String> repository;
  private final Select<String> bot;
  private final Problem problem = new Problem();
  private final Div outcome = Boxes.stack();
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();
  private final Runnable afterImport;
  private final String team;
  private String fileName = "";
  private @Nullable UUID upload;
  private int sent;
  private boolean whole;

  /** {@code importer} takes the name of the team, and {@code parts} an export as it arrives. */
  public ImportPanel(
      TeamView team,
      BiFunction<String, ImportOrder, ImportReport> importer,
      Consumer<FilePart> parts,
      Runnable afterImport) {
    this.parts = parts;
    this.team = team.name();
    this.importer = importer;
    this.afterImport = afterImport;
    repository = Fields.choice("Repository", team.repositories(), name -> name);
    bot = Fields.choice("Bot", team.bots().stream().map(TeamView.Bot::name).toList(), name -> name);
    key.setAutocomplete(Autocomplete.OFF);
    key.addClassName("secret");
    key.getElement().setAttribute("spellcheck", "false");
    Runnable arrange =
        () -> {
          zone.setVisible(tool.getValue() == Tool.WOUF);
          key.setVisible(tool.getValue() == Tool.AGENTTEAMS);
          bot.setVisible(tool.getValue() == Tool.AWF);
          newTeam.setVisible(tool.getValue() == Tool.COUNTERSIGN);
          repository.setVisible(
              team.repositories().size() > 1 && (zone.isVisible() || tool.getValue() == Tool.WORC));
          tryOut();
        };
    Stream.<HasValue<?, ?>>of(tool, zone, key, bot, repository, newTeam)
        .forEach(field -> field.addValueChangeListener(_ -> arrange.run()));
    arrange.run();
    Button choose = new Button(t("Choose a file"));
    Element input =
        new Element("input")
            .setAttribute("type", "file")
            .setAttribute("hidden", true)
            .setAttribute("aria-label", t("Choose a file"));
    getElement().appendChild(input);
    addAttachListener(_ ->
        getElement()
            .executeJs("uploadInParts(this, $0, $1, $2)", input, choose.getElement(), PART));
    add(
        Boxes.panel(
            t("Import from another tool"),
            Texts.hint(
                "Upload a folder of WOUF, agentteams, worc or awf as zip or tar.gz, or one of its files. You see a dry run first. Nothing that is imported starts by itself."),
            Boxes.div("pair", tool, zone, key, bot, repository, newTeam),
            Boxes.row(choose),
            problem,
            outcome));
  }

  @ClientCallable
  public boolean take(int position, String data) {
    if (position == 0) {
      content.reset();
      upload = null;
    }
    whole = false;
    outcome.removeAll();
    problem.attempt(() -> {
      byte[] part = Base64.getDecoder().decode(data);
      if (upload == null
          && tool.getValue() == Tool.COUNTERSIGN
          && content.size() + part.length > ImportOrder.MOST_BYTES) {
        // Too large for memory: what has come so far goes ahead as the first part.
        upload = UUID.randomUUID();
        sent = 0;
        send(upload, Base64.getEncoder().encodeToString(content.toByteArray()));
      }
      if (upload != null) {
        send(upload, data);
      } else {
        ImportOrder.requireFits(content.size() + part.length);
        content.writeBytes(part);
      }
    });
    return !problem.isVisible();
  }

  @ClientCallable
  public void finish(String name) {
    fileName = name;
    whole = true;
    tryOut();
  }

  private void send(UUID to, String data) {
    parts.accept(new FilePart(to, sent++, data));
  }

  private void tryOut() {
    outcome.removeAll();
    if (whole) {
      problem.attempt(() -> {
        ImportOrder real = order(false);
        String into = Objects.requireNonNullElse(given(newTeam), team);
        ImportReport report = importer.apply(into, order(true));
        boolean offered = report.problems().isEmpty() && !report.imported().isEmpty();
        outcome.add(ImportParts.verdict(report, fileName, into), ImportParts.report(report));
        if (offered) {
          outcome.add(
              Boxes.row(
                  Boxes.primary(
                      t("Import now"), () -> problem.attempt(() -> carryOut(into, real)))));
        }
      });
    }
  }

  private void carryOut(String into, ImportOrder order) {
    ImportReport report = importer.apply(into, order);
    whole = false;
    content.reset();
    key.clear();
    outcome.removeAll();
    outcome.add(ImportParts.verdict(report, fileName, into));
    if (!into.equals(team)) {
      outcome.add(Boxes.row(Links.button(Links.settings(into) + "/import", t("Go to the team"))));
    }
    afterImport.run();
  }

  private ImportOrder order(boolean dryRun) {
    if (upload != null) {
      if (tool.getValue() != Tool.COUNTERSIGN) {
        ImportOrder.requireFits(Integer.MAX_VALUE);
      }
      return ImportOrder.ofParts(fileName, upload, dryRun);
    }
    String hmac = given(key);
    return ImportOrder.of(
        tool.getValue(),
        fileName,
        content.toByteArray(),
        new ImportOptions(repository.getValue(), bot.getValue(), given(zone), hmac, hmac, hmac),
        dryRun);
  }

  private static @Nullable String given(TextField field) {
    return field.isVisible() && !field.getValue().isBlank() ? field.getValue().strip() : null;
  }
}
