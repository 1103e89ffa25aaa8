package org.countersign.console.request;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.core.authority.Check;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.task.Unmet;
import org.jspecify.annotations.Nullable;

/** Asks for a waiver. */
public final class WaiverDialog {
  private static final String EXPIRY = "7 days";
  private static final String USE = "Each commit takes one.";

  private WaiverDialog() {}

  /** Filled in from the refusal at which the task stopped. */
  public static void open(String task, Unmet unmet, Consumer<WaiverForm> send) {
    boolean ofPaths = unmet.check() == Check.PATHS;
    TextArea paths = paths();
    paths.setValue(String.join("\n", unmet.paths()));
    paths.setVisible(ofPaths);
    Grounds grounds = new Grounds(EXPIRY, true).withUses(ofPaths ? Unmet.ROUNDS : 1, USE);
    grounds.startAtReason();
    // Rework makes new commits, which need the same paths, but must meet the other checks anew.
    String commit = ofPaths ? null : unmet.commit().hex();
    open(
        () -> send.accept(form(unmet.check(), null, task, commit, paths, grounds)),
        new Members()
            .with(t("Check to waive"), Labels.check(unmet.check()))
            .with(
                t("Scope"),
                ofPaths ? task : t("%s, for the commit %s", task, unmet.commit().shortId())),
        paths,
        grounds);
  }

  /** For any task in a repository. */
  static void open(List<String> repositories, Consumer<WaiverForm> send) {
    Select<Check> check = Fields.choice("Check to waive", List.of(Check.values()), Labels::check);
    Select<String> repository = Fields.choice("Repository", repositories, name -> name);
    TextArea paths = paths();
    check.addValueChangeListener(change -> paths.setVisible(change.getValue() == Check.PATHS));
    Grounds grounds = new Grounds(EXPIRY, true).withUses(1, USE);
    open(
        () ->
            send.accept(form(check.getValue(), repository.getValue(), null, null, paths, grounds)),
        Texts.hint(
            "This one covers any task in the repository. For one task, ask on that task's page."),
        check,
        repository,
        paths,
        grounds);
  }

  private static void open(Runnable send, Component... content) {
    new Confirmation("Request a waiver", "Send the request", send, content).open();
  }

  private static TextArea paths() {
    return Fields.code("Paths", "What may change beside the brief's Paths, one on each line.");
  }

  private static WaiverForm form(
      Check check,
      @Nullable String repository,
      @Nullable String task,
      @Nullable String commit,
      TextArea paths,
      Grounds grounds) {
    return new WaiverForm(
        check,
        repository,
        task,
        commit,
        check == Check.PATHS ? Fields.lines(paths) : List.of(),
        grounds.expires(),
        grounds.uses(),
        grounds.reason(),
        grounds.ticket());
  }
}
