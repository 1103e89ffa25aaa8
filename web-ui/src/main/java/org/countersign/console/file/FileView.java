package org.countersign.console.file;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Image;
import com.vaadin.flow.dom.Element;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.countersign.app.audit.Download;
import org.countersign.app.file.Markdown;
import org.countersign.console.ledger.Downloads;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.file.FileNames;
import org.countersign.core.file.FilePreview;

/** A file as people read it. Only {@link Markdown}'s own markup is ever set as HTML. */
public final class FileView {
  private FileView() {}

  /** The file, or why it cannot be shown, and below it these actions. */
  public static Div of(Supplier<FilePreview> file, Component... actions) {
    Problem problem = new Problem();
    Div view = Boxes.div("stack padded file-view", problem);
    Div buttons = Boxes.row(actions);
    problem.attempt(() -> fill(view, buttons, file.get()));
    view.add(buttons);
    return view;
  }

  public static Div title(String path, Component... facts) {
    return Boxes.div("row spread", Texts.name(path), Boxes.row(facts));
  }

  public static Anchor download(String label, String path, Supplier<Download> file) {
    Anchor link = Downloads.link(label, FileNames.last(Texts.line(path)), file);
    link.setAriaLabel(label + ": " + Texts.line(path));
    return link;
  }

  private static void fill(Div view, Div buttons, FilePreview file) {
    if (file.cut()) {
      view.add(
          Tone.WARNING.notice(
              t("Only its beginning is shown. Download the file to read all of it.")));
    }
    Component shown = content(file);
    view.add(shown);
    if (file.kind() == FilePreview.Kind.MARKDOWN || file.kind() == FilePreview.Kind.TABLE) {
      Div source = Boxes.stack();
      source.setVisible(false);
      Button flip = new Button(t("Show as plain text"));
      flip.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
      flip.addClickListener(_ -> {
        source.removeAll();
        source.add(plain(file));
        source.setVisible(shown.isVisible());
        shown.setVisible(!shown.isVisible());
        flip.setText(shown.isVisible() ? t("Show as plain text") : t("Show formatted"));
      });
      view.add(source);
      buttons.add(flip);
    }
  }

  private static Component content(FilePreview file) {
    return switch (file.kind()) {
      case MARKDOWN -> {
        Div page = scrolling("document", file);
        page.getElement().setProperty("innerHTML", Objects.requireNonNull(file.html()));
        yield page;
      }
      case TABLE -> {
        Div sheet = scrolling("sheet", file);
        sheet.getElement().appendChild(table(Objects.requireNonNull(file.rows())));
        yield sheet;
      }
      case TEXT -> plain(file);
      case IMAGE -> {
        Image image = new Image(Objects.requireNonNull(file.image()), Texts.line(file.path()));
        image.addClassName("picture");
        yield image;
      }
      case DOWNLOAD -> Texts.hint(t("This file cannot be shown here. Download it to read it."));
    };
  }

  private static Component plain(FilePreview file) {
    Component text = Texts.block(Objects.requireNonNull(file.text()));
    text.getElement().setAttribute("translate", "no");
    return text;
  }

  /** A wide table scrolls, and the keyboard must be able to do that. */
  private static Div scrolling(String style, FilePreview file) {
    Div box = Boxes.div(style);
    box.getElement()
        .setAttribute("translate", "no")
        .setAttribute("tabindex", "0")
        .setAttribute("role", "group")
        .setAttribute("aria-label", Texts.line(file.path()));
    return box;
  }

  private static Element table(List<List<String>> rows) {
    Element table = new Element("table");
    for (List<String> cells : rows) {
      Element row = new Element("tr");
      cells.forEach(cell ->
          row.appendChild(new Element(table.getChildCount() == 0 ? "th" : "td").setText(cell)));
      table.appendChild(row);
    }
    return table;
  }
}
