package org.countersign.core.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.Home;
import org.countersign.core.schedule.Timing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupSettingsTest {
  @Test
  void aFileReadsAlikeFromAnotherEditorAndWinsOverTheVariables() {
    byte[] file =
        "\r\nschedule = 0 2 * * *\r\nzone=Europe/Zurich\r\nmirror=/mnt/a b\r\n"
            .getBytes(StandardCharsets.UTF_16);
    Map<String, String> variables =
        Map.of("COUNTERSIGN_BACKUP_KEEP", "3", "COUNTERSIGN_BACKUP_SCHEDULE", "");

    assertThat(BackupSettings.of(new Home(Path.of("/home")), _ -> file, variables))
        .isEqualTo(
            new BackupSettings(
                null,
                List.of(Path.of("/mnt/a b")),
                List.of(),
                Timing.parse("0 2 * * *", "Europe/Zurich"),
                7,
                true));
    assertThat(BackupSettings.of(variables))
        .isEqualTo(new BackupSettings(null, List.of(), List.of(), null, 3, true));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "keep=0",
        "folder=backups",
        "schedule=nightly",
        "zone=Mars",
        "recipient=hunter2",
        "key=hunter2"
      })
  void aWrongLineIsNamedAndNotQuoted(String line) {
    assertThatThrownBy(() -> BackupSettings.parse("\n" + line, "backup.conf"))
        .hasMessageContainingAll("backup.conf", "2")
        .hasMessageNotContaining("hunter2");
  }
}
