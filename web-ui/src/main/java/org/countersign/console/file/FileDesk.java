package org.countersign.console.file;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import java.util.stream.Stream;
import org.countersign.app.file.KeptFiles;
import org.countersign.app.file.Uploads;
import org.countersign.app.people.Caller;
import org.countersign.console.ledger.Downloads;
import org.countersign.core.CommitId;
import org.countersign.core.file.FileHistory;
import org.countersign.core.file.FileList;
import org.jspecify.annotations.Nullable;

/** The services, bound to one person and one repository that the server keeps. */
record FileDesk(KeptFiles files, Uploads uploads, Caller caller, String team, String repository) {
  FileList list() {
    return files.list(caller, team, repository, null);
  }

  FileHistory history(@Nullable String path, @Nullable Integer before) {
    return files.history(caller, team, repository, path, before);
  }

  /** The file as it was at this commit. */
  Div view(CommitId commit, String path, Component... more) {
    Anchor download =
        FileView.download(
            t("Download"), path, () -> files.file(caller, team, repository, commit.hex(), path));
    return FileView.of(
        () -> files.preview(caller, team, repository, commit.hex(), path),
        Stream.concat(Stream.of(download), Stream.of(more)).toArray(Component[]::new));
  }

  Anchor downloadAll() {
    return Downloads.link(
        t("Download all"), repository + ".zip", () -> files.zip(caller, team, repository, null));
  }
}
