package org.countersign.console.file;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import org.countersign.app.file.FileParts;
import org.countersign.app.file.KeptFiles;
import org.countersign.app.file.Uploads;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.CommitId;
import org.countersign.core.file.FileList;
import org.countersign.core.text.Sizes;

/** The files that the server keeps for a team, for people who do not use git. */
@Dependent
@Route(value = "teams/:team/files/:repository?", layout = Frame.class)
public final class FilesPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int MOST_LISTED = 200;

  private record Row(FileList.Item file, CommitId commit) {}

  private final Teams teams;
  private final KeptFiles files;
  private final Uploads uploads;
  private final FileParts parts;
  private final Roles roles;

  @Inject
  FilesPage(Teams teams, KeptFiles files, Uploads uploads, FileParts parts, Roles roles) {
    this.teams = teams;
    this.files = files;
    this.uploads = uploads;
    this.parts = parts;
    this.roles = roles;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TeamView team = teams.get(caller, parameter(event, "team"));
    addClassName("narrow");
    Div heading =
        Boxes.div(
            "row spread",
            Boxes.heading(
                t("Files"),
                t(
                    "The team's bots work on these. What they write is added once a person has approved it.")));
    add(heading);
    if (team.kept().isEmpty()) {
      add(
          Boxes.empty(
              t("The server keeps no files for this team"),
              t("To work without git, add a repository that the server keeps."),
              Links.button(Links.settings(team.name()) + "/repositories", t("Repositories"))));
    } else {
      String repository =
          event.getRouteParameters().get("repository").orElse(team.kept().getFirst());
      if (team.kept().size() > 1) {
        heading.add(switcher(team, repository));
      }
      fill(
          new FileDesk(files, uploads, caller, team.name(), repository),
          roles.of(caller).maySubmitTo(team.name()));
    }
    return "Files · " + team.name();
  }

  private static Component switcher(TeamView team, String shown) {
    Select<String> choice = Fields.choice(t("Repository"), team.kept(), name -> name);
    choice.setValue(shown);
    choice.addValueChangeListener(
        change -> UI.getCurrent().navigate(Links.files(team.name()) + "/" + change.getValue()));
    return choice;
  }

  private void fill(FileDesk desk, boolean mayChange) {
    TextField search = new TextField();
    search.setAriaLabel(t("Search by name"));
    search.setPlaceholder(t("Search by name"));
    search.setClearButtonVisible(true);
    search.setValueChangeMode(ValueChangeMode.LAZY);
    search.addValueChangeListener(_ -> refresh());
    Div tools = Boxes.div("row spread", search, desk.downloadAll());
    Live<Row> rows = new Live<>("stack tight files", row -> row(desk, row, mayChange));
    Live<String> remark = new Live<>("stack", Texts::hint);
    Live<CommitId> history =
        new Live<>(
            "stack", _ -> new Fold(new Span(t("History")), () -> new VersionList(desk, null)));
    if (mayChange) {
      add(new UploadPanel(desk, parts, this::refresh));
    }
    add(Boxes.panel(t("All files"), tools, rows, remark), history);
    keepUp(() -> {
      FileList list = desk.list();
      String wanted = search.getValue().strip().toLowerCase(Locale.ROOT);
      List<FileList.Item> found =
          list.files().stream()
              .filter(file -> file.path().toLowerCase(Locale.ROOT).contains(wanted))
              .toList();
      tools.setVisible(!list.files().isEmpty());
      rows.showAll(
          found.stream().limit(MOST_LISTED).map(file -> new Row(file, list.commit())).toList());
      remark.show(remark(list, found.size()));
      history.show(list.stored() == 0 ? null : list.commit());
    });
  }

  private static String remark(FileList list, int found) {
    if (found == 0) {
      return list.files().isEmpty() ? t("There are no files yet.") : t("No file has such a name.");
    }
    return found > MOST_LISTED
        ? t("Further files: %s.", found - MOST_LISTED)
        : t(
            "With their history, they take up %s of %s.",
            Sizes.rounded(list.stored()), Sizes.rounded(list.limit()));
  }

  private Component row(FileDesk desk, Row row, boolean mayChange) {
    String path = row.file().path();
    return new Fold(
        FileView.title(path, Texts.span("hint", Sizes.rounded(row.file().bytes()))),
        () -> {
          Button remove = Boxes.action(t("Remove"), path, () -> confirmRemoval(desk, path));
          remove.setVisible(mayChange);
          Div view = desk.view(row.commit(), path, remove);
          view.add(new Fold(new Span(t("Versions")), () -> new VersionList(desk, path)));
          return view;
        });
  }

  private void confirmRemoval(FileDesk desk, String path) {
    new Confirmation(
            t("Remove this file?"),
            t("Remove"),
            () -> {
              uploads.remove(desk.caller(), desk.team(), desk.repository(), path);
              refresh();
            },
            Texts.name(path),
            Texts.hint(t("It stays in the history, where the team can still read it.")))
        .destructive()
        .open();
  }
}
