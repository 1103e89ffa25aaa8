package org.countersign.console.file;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.ClientCallable;
import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.dependency.JavaScript;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.dom.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.countersign.app.file.FileParts;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.core.Refusal;
import org.countersign.core.file.FileLimits;
import org.countersign.core.file.FileNames;
import org.countersign.core.file.FilePart;
import org.countersign.core.file.NewFile;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;

/** Takes files from the browser, and holds them until an upload or a brief uses them. */
@JavaScript("context://scripts/files.js")
public final class FileChooser extends Div {
  private static final long serialVersionUID = 1L;

  private record Chosen(String name, long bytes, UUID upload) {}

  private final FileParts parts;
  private final Caller caller;
  private final String team;
  private final List<Chosen> chosen = new ArrayList<>();
  private final Live<Chosen> list = new Live<>("stack tight", this::row);
  private final Live<String> busy = new Live<>("stack", name -> Texts.hint(t("Sending %s…", name)));
  private final Problem problem = new Problem();
  private Runnable changed = () -> {};
  private @Nullable Chosen arriving;

  public FileChooser(FileParts parts, Caller caller, String team, String label) {
    this.parts = parts;
    this.caller = caller;
    this.team = team;
    Button button = new Button(label);
    Element input =
        new Element("input")
            .setAttribute("type", "file")
            .setAttribute("multiple", true)
            .setAttribute("hidden", true)
            .setAttribute("aria-label", label);
    busy.getElement().setAttribute("role", "status");
    addClassNames("stack", "tight", "file-chooser");
    add(
        Boxes.row(
            button,
            Texts.hint(
                t(
                    "Up to %s a file, and %s at a time.",
                    Sizes.rounded(FileLimits.FILE_BYTES), Sizes.rounded(FileLimits.BATCH_BYTES)))),
        list,
        busy,
        problem);
    getElement().appendChild(input);
    addAttachListener(_ ->
        getElement()
            .executeJs(
                "chooseFiles(this, $0, $1, $2)", input, button.getElement(), FilePart.BYTES));
  }

  /** Refuses while one is on its way, so that nothing is submitted without it. */
  public List<NewFile> files() {
    if (arriving != null) {
      throw Refusal.refused(
          "file-not-sent", "A file is still being sent.", "Try again in a moment.");
    }
    return chosen.stream().map(each -> new NewFile(each.name(), null, each.upload())).toList();
  }

  public boolean isEmpty() {
    return chosen.isEmpty();
  }

  public void onChange(Runnable listener) {
    changed = listener;
  }

  /** Once they are used. */
  public void clear() {
    chosen.clear();
    show();
  }

  @ClientCallable
  public boolean begin(String name, double bytes) {
    return attempt(() -> {
      chosen.stream().filter(each -> each.name().equals(name)).findFirst().ifPresent(this::drop);
      FileLimits.requireCount(chosen.size() + 1);
      FileLimits.requireSize(
          FileNames.plain(name),
          (long) bytes,
          (long) bytes + chosen.stream().mapToLong(Chosen::bytes).sum());
      arriving = new Chosen(name, (long) bytes, UUID.randomUUID());
    });
  }

  @ClientCallable
  public boolean take(int position, String data) {
    return attempt(() ->
        parts.add(
            caller, team, new FilePart(Objects.requireNonNull(arriving).upload(), position, data)));
  }

  @ClientCallable
  public boolean finish() {
    return attempt(() -> {
      chosen.add(Objects.requireNonNull(arriving));
      arriving = null;
    });
  }

  private boolean attempt(Runnable work) {
    problem.attempt(work);
    if (problem.isVisible()) {
      arriving = null;
    }
    show();
    return !problem.isVisible();
  }

  private void drop(Chosen file) {
    parts.discard(caller, team, file.upload());
    chosen.remove(file);
  }

  private void show() {
    list.showAll(List.copyOf(chosen));
    busy.show(arriving == null ? null : arriving.name());
    changed.run();
  }

  private Component row(Chosen file) {
    return Boxes.row(
        Texts.name(file.name()),
        Texts.span("hint", Sizes.rounded(file.bytes())),
        Boxes.action(t("Remove"), file.name(), () -> attempt(() -> drop(file))));
  }
}
