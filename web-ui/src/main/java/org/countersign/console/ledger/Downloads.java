package org.countersign.console.ledger;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.AttachmentType;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.server.VaadinSession;
import com.vaadin.flow.server.streams.DownloadHandler;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.countersign.app.audit.Download;
import org.countersign.app.audit.Spreadsheet;
import org.countersign.console.page.Failures;
import org.countersign.core.Refusal;

/** Links to files of any size, which are sent while they are made. */
public final class Downloads {
  private Downloads() {}

  /** The caller's right to the file is checked when the link is followed. */
  public static Anchor link(String label, String fileName, Supplier<Download> file) {
    DownloadHandler handler =
        event -> {
          Download download;
          try {
            download = file.get();
          } catch (Refusal refusal) {
            event.getResponse().setStatus(refusal.kind().httpStatus());
            var _ =
                event
                    .getUI()
                    .access(() ->
                        Notification.show(
                            Failures.explain(refusal),
                            10_000,
                            Notification.Position.BOTTOM_CENTER));
            return;
          }
          event.setFileName(fileName);
          event.setContentType("application/octet-stream");
          event.getResponse().setHeader("Cache-Control", "no-store");
          download.writeTo(event.getOutputStream());
        };
    Anchor link = new Anchor(handler, AttachmentType.DOWNLOAD, label);
    link.addClassNames("button-link", "quiet");
    return link;
  }

  /** The browser's language is the best hint at what the person's spreadsheet expects. */
  public static Spreadsheet.Separator separator() {
    Locale locale =
        Objects.requireNonNullElse(
            VaadinSession.getCurrent().getBrowser().getLocale(), Locale.ROOT);
    return DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ','
        ? Spreadsheet.Separator.SEMICOLON
        : Spreadsheet.Separator.COMMA;
  }
}
