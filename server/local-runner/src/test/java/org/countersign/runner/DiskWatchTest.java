package org.countersign.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskWatchTest {
  private static final int MIB = 1 << 20;

  @TempDir Path folder;
  private final AtomicLong free = new AtomicLong(100 * MIB);

  @Test
  void whatOthersWriteIsNotChargedUntilTheDiskIsNearlyFull() {
    DiskWatch watch = new DiskWatch(List.of(folder), MIB, free::get);

    free.set(50 * MIB);
    assertThat(watch.look()).isEmpty();
    free.set(10 * MIB);
    assertThat(watch.look()).get().asString().contains("nearly full");
  }

  @Test
  void whatCannotBeMeasuredIsChargedWithAllThatWasWritten() throws IOException {
    DiskWatch watch = new DiskWatch(List.of(folder), 10 * MIB, free::get);
    Files.createDirectories(folder.resolve("d/".repeat(210)));

    assertThat(watch.lookClosely()).isEmpty();
    free.set(80 * MIB);
    assertThat(watch.look()).contains("The run wrote more than 10 MiB to disk.");
  }

  @Test
  void aRunGetsAtMostHalfOfWhatIsFree() throws IOException {
    free.set(3 * MIB);
    DiskWatch watch = new DiskWatch(List.of(folder), 100 * MIB, free::get);
    Files.write(folder.resolve("file"), new byte[2 * MIB]);

    assertThat(watch.lookClosely())
        .contains("The run wrote more than 1.5 MiB to disk, which is half of what was free.");
  }
}
