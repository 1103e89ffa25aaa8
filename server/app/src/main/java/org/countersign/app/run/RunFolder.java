package org.countersign.app.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.countersign.core.harness.Transcript.LARGEST_RESULT;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Home;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxNetwork;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.runner.Folders;
import org.jspecify.annotations.Nullable;

/** The folders that one run sees, on the server's disk until it is closed. */
final class RunFolder implements AutoCloseable {
  private final Path root;

  RunFolder(Home home) {
    root = home.runs().resolve(UUID.randomUUID().toString());
    for (Path folder : List.of(workspace(), home(), input(), result(), base())) {
      try {
        Files.createDirectories(folder);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  Path workspace() {
    return root.resolve("workspace");
  }

  Path home() {
    return root.resolve("home");
  }

  Path base() {
    return root.resolve("base");
  }

  /** The run's copy of its kept storage. */
  Path storage() {
    try {
      return Files.createDirectories(root.resolve("storage"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path input() {
    return root.resolve("input");
  }

  private Path result() {
    return root.resolve("result");
  }

  /** Points the build tools at the gateway. Call it only while the home is still empty. */
  void furnishHome() {
    SandboxNetwork.homeFiles().forEach((name, text) -> write(home().resolve(name), text));
  }

  Path writeInput(String pathInSandbox, String text) {
    return write(input().resolve(Path.of(pathInSandbox).getFileName()), text);
  }

  /**
   * Whether a file that setup made is newer than the run's input, and so was written by the run.
   */
  boolean wasWritten(String workspacePath) {
    try {
      FileTime written =
          Files.getLastModifiedTime(workspace().resolve(workspacePath), NOFOLLOW_LINKS);
      return written.compareTo(Files.getLastModifiedTime(input())) >= 0;
    } catch (IOException | InvalidPathException gone) {
      return false;
    }
  }

  /** What setup leaves is kept, and what the gate leaves is not. */
  List<Mount> commandMounts(boolean scratch) {
    return List.of(
        new Mount(workspace(), SandboxPaths.WORKSPACE, true, scratch),
        new Mount(home(), SandboxPaths.HOME, true, scratch));
  }

  /** A reviewer cannot write to the workspace, and has the base beside it. */
  List<Mount> botMounts(boolean reviewer) {
    List<Mount> mounts = new ArrayList<>();
    mounts.add(new Mount(workspace(), SandboxPaths.WORKSPACE, !reviewer));
    mounts.add(new Mount(home(), SandboxPaths.HOME, true, true));
    mounts.add(new Mount(input(), SandboxPaths.INPUT, false));
    mounts.add(new Mount(result(), SandboxPaths.RESULT_FOLDER, true));
    if (reviewer) {
      mounts.add(new Mount(base(), SandboxPaths.BASE, false));
    }
    return mounts;
  }

  /**
   * What the bot wrote as its result, or null if it wrote none. A link, a pipe or an oversized file
   * is not opened, and reads as a result that makes no sense.
   */
  byte @Nullable [] readResult() {
    Path file = result().resolve(Path.of(SandboxPaths.RESULT).getFileName());
    if (!Files.exists(file, NOFOLLOW_LINKS)) {
      return null;
    }
    byte[] unusable = "(not a plain file of at most 1 MiB)".getBytes(StandardCharsets.UTF_8);
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return unusable;
    }
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      byte[] bytes = in.readNBytes(LARGEST_RESULT + 1);
      return bytes.length > LARGEST_RESULT ? unusable : bytes;
    } catch (IOException e) {
      return unusable;
    }
  }

  private static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    Folders.delete(root);
  }
}
