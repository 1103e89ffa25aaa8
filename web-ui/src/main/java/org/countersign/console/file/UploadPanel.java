package org.countersign.console.file;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import org.countersign.app.file.FileParts;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FalseAlarm;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Tone;
import org.countersign.core.file.FileNames;
import org.countersign.core.file.FilesStored;
import org.countersign.core.file.NewFile;

/** Chooses files and a folder, and uploads them. */
final class UploadPanel extends Div {
  private static final long serialVersionUID = 1L;

  UploadPanel(FileDesk desk, FileParts parts, Runnable afterAct) {
    FileChooser chooser = new FileChooser(parts, desk.caller(), desk.team(), t("Choose files"));
    TextField folder =
        Fields.line(t("Folder"), "", t("Such as letters/2027. Left empty, they go to the top."));
    Tick replace =
        new Tick(
            t("Replace files of the same name"),
            t("The earlier version stays in the history."),
            false);
    Live<FilesStored> done = new Live<>("stack", UploadPanel::done);
    done.getElement().setAttribute("role", "status");
    Problem problem = new Problem();
    FalseAlarm sending =
        new FalseAlarm(
            reason -> {
              List<NewFile> files =
                  chooser.files().stream()
                      .map(file -> file.named(FileNames.in(folder.getValue(), file.name())))
                      .toList();
              FilesStored stored =
                  desk.uploads()
                      .upload(
                          desk.caller(),
                          desk.team(),
                          desk.repository(),
                          files,
                          replace.isTicked(),
                          reason);
              chooser.clear();
              done.show(stored);
              afterAct.run();
            },
            problem);
    Div next =
        Boxes.stack(
            Boxes.div("pair", folder, replace),
            Texts.hint(
                t(
                    "What you upload stays in the history for good, and cannot be erased. For a file that must go again later, attach it to a brief instead.")),
            problem,
            sending,
            Boxes.row(Boxes.primary(t("Upload now"), () -> problem.attempt(sending::send))));
    next.setVisible(false);
    chooser.onChange(() -> {
      next.setVisible(!chooser.isEmpty());
      problem.setVisible(false);
      sending.setVisible(false);
      done.show(null);
    });
    add(Boxes.panel(t("Add files"), chooser, next, done));
  }

  private static Component done(FilesStored stored) {
    Div notice =
        (stored.remarks().isEmpty() ? Tone.GOOD : Tone.WARNING)
            .notice(t("Uploaded"), Texts.prose(String.join(", ", stored.paths())));
    stored.remarks().forEach(remark -> notice.add(Texts.hint(remark)));
    return notice;
  }
}
