package org.countersign.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Version 2 layouts as plain files. LocalRunnerTest uses whatever the machine really has. */
class CgroupsTest {
  @TempDir Path top;

  private Path cgroup(String path, String controllers, String handedDown, String processes)
      throws IOException {
    Path folder = Files.createDirectories(top.resolve("fs").resolve(path));
    Files.writeString(folder.resolve("cgroup.controllers"), controllers + "\n");
    Files.writeString(folder.resolve("cgroup.subtree_control"), handedDown + "\n");
    Files.writeString(folder.resolve("cgroup.procs"), processes);
    return folder;
  }

  private Cgroups foundFrom(String own) throws IOException {
    Files.writeString(top.resolve("cgroup"), "0::" + own + "\n");
    Files.writeString(
        top.resolve("mountinfo"),
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / %s rw shared:4 - cgroup2 cgroup2 rw\n"
            .formatted(top.resolve("fs")));
    return Cgroups.find(top);
  }

  @Test
  void runsGoBesideTheServerAndGetTheirLimits() throws IOException {
    Path slice = cgroup("app.slice", "cpu memory pids", "memory pids", "");
    cgroup("app.slice/run.scope", "memory pids", "", "17\n");

    Cgroup run = new Cgroup(foundFrom("/app.slice/run.scope"));
    run.create(1000, 20);

    assertThat(run.entrances()).hasSize(1);
    Path folder = run.entrances().getFirst().getParent();
    assertThat(folder).hasParentRaw(slice);
    assertThat(folder.resolve("memory.max")).hasContent("1000");
    assertThat(folder.resolve("pids.max")).hasContent("20");
    Files.writeString(folder.resolve("memory.events"), "max 9\noom 1\noom_kill 0\n");
    assertThat(run.ranOutOfMemory()).isFalse();
    Files.writeString(folder.resolve("memory.events"), "max 9\noom 1\noom_kill 1\n");
    assertThat(run.ranOutOfMemory()).isTrue();
  }

  @Test
  void aDelegatedServiceGetsItsControllersSwitchedOn() throws IOException {
    Path service = cgroup("a.service", "memory pids", "", "");
    cgroup("a.service/server", "", "", "17\n");

    assertThat(foundFrom("/a.service/server").memory()).isEqualTo(service);
    assertThat(service.resolve("cgroup.subtree_control")).hasContent("+memory +pids");
  }

  @Test
  void aContainersOnlyCgroupCannotLimitChildren() throws IOException {
    cgroup("", "memory pids", "", "1\n");

    assertThat(foundFrom("/")).isEqualTo(Cgroups.NONE);
  }
}
