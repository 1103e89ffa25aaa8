package org.countersign.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoldersTest {
  @TempDir Path top;

  private Path made(String script) throws IOException {
    Path folder = Files.createDirectory(top.resolve("run"));
    Shell.run("cd " + Shell.quote(folder) + "\n" + script);
    return folder;
  }

  @Test
  void deletesClosedFoldersPipesAndNamesThatAreNotText() throws IOException {
    Path folder =
        made(
            """
            odd=$(printf 'a\\377\\n\\376b')
            mkdir -p "shut/$odd" kept; touch "shut/$odd/$odd" kept/file; mkfifo pipe
            chmod 000 "shut/$odd" shut; chmod 500 kept .
            """);

    Folders.delete(folder);

    assertThat(top).isEmptyDirectory();
  }

  @Test
  void deletesATreeFarDeeperThanAPathCanBe() throws IOException {
    String level = "n".repeat(255) + "/";
    Path folder =
        made(
            "mkdir tree; for i in $(seq 40); do mkdir -p %s; mv tree %s; mv %s tree; done"
                .formatted(level.repeat(12), level.repeat(12), level));

    Folders.delete(folder);

    assertThat(top).isEmptyDirectory();
  }

  @Test
  void followsNoLink() throws IOException {
    Path other = Files.createDirectory(top.resolve("other"));
    Files.writeString(other.resolve("file"), "kept");
    Path link = Files.createSymbolicLink(top.resolve("link"), other);

    Folders.delete(made("ln -s ../other link; ln -s nowhere dangling"));
    Folders.delete(link);
    Folders.delete(top.resolve("never there"));

    assertThat(top.toFile().list()).containsExactly("other");
    assertThat(other.resolve("file")).hasContent("kept");
  }
}
