package org.countersign.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeRestoreTest {
  @Test
  void aRestoreThatWasCutShortIsCompletedIfItWasDecidedAndClearedIfNot(@TempDir Path root)
      throws IOException {
    Map<String, String> files =
        Map.of(
            "replaced-1700000000000/postgres/file", "old",
            "restored-1700000000000/postgres/file", "new",
            "keys/file", "old",
            "restored-1700000000000/keys/file", "new",
            "restoring/keys/file", "half");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(root.resolve(file.getKey()).getParent());
      Files.writeString(root.resolve(file.getKey()), file.getValue());
    }

    HomeRestore.finish(new Home(root));

    assertThat(root.toFile().list())
        .containsExactlyInAnyOrder("postgres", "keys", "replaced-1700000000000");
    for (String part : List.of("postgres/file", "keys/file")) {
      assertThat(root.resolve(part)).hasContent("new");
      assertThat(root.resolve("replaced-1700000000000").resolve(part)).hasContent("old");
    }
  }
}
