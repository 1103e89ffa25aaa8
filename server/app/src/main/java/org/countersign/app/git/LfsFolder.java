package org.countersign.app.git;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The {@code lfs} folder of a repository on the server's own disk. */
record LfsFolder(LocalOrigin origin) implements LfsRemote {
  @Override
  public Problems problems() {
    return origin.problems();
  }

  @Override
  public void download(List<LfsPointer> wanted, LfsStore store) throws IOException {
    try (LocalRepository remote = origin.open()) {
      for (LfsPointer pointer : wanted) {
        if (pointer.fits(pointer.in(remote.common()))) {
          try (InputStream in = Files.newInputStream(pointer.in(remote.common()))) {
            store.take(pointer, in);
          }
        }
      }
    } catch (AccessDeniedException e) {
      throw problems()
          .denied(
              "the server's user may not read its lfs folder",
              "Give that user access to the folder.");
    }
  }

  @Override
  public void upload(List<LfsPointer> objects, LfsStore store) throws IOException {
    OwnedFiles files = new OwnedFiles(origin.surroundings().afterWrite());
    try (LocalRepository remote = origin.open()) {
      // Two writers in one folder would share a draft.
      synchronized (LocalPush.turnAt(remote)) {
        for (LfsPointer pointer : objects) {
          Path file = pointer.in(remote.common());
          if (!pointer.describes(file)) {
            Path own = store.file(pointer);
            files.folders(OwnedFiles.parent(file));
            files.write(file, false, out -> Files.copy(own, out));
          }
        }
      }
    } catch (AccessDeniedException e) {
      throw problems()
          .denied(
              "the server's user may not write its lfs folder",
              "Give that user access to the folder.");
    }
  }
}
