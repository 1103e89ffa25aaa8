package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.git.Fixture.sh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.countersign.core.CommitId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotesTest {
  @TempDir Path dir;
  private CommitId first;
  private CommitId second;

  @BeforeEach
  void makeRemote() {
    sh(
        dir,
        "git init -q -b countersign w; cd w; for i in 1 2; do echo $i > f; git add f; git commit -qm $i; done; git clone -q --bare . ../r.git");
    first = new CommitId(sh(dir, "git -C w rev-parse HEAD^").strip());
    second = new CommitId(sh(dir, "git -C w rev-parse HEAD").strip());
  }

  @Test
  void twoTeamsAtOnceLeaveAWorkingCopyAsItWas() {
    race(new Remote(dir.resolve("w").toString(), null, null), "w");
    assertThat(sh(dir, "cd w; git status --porcelain; git rev-parse HEAD").strip())
        .isEqualTo(second.hex());
  }

  @Test
  void overTheNetworkAHookCanRefuseThem() throws IOException {
    try (GitHttpServer server = new GitHttpServer(dir, "token", null)) {
      Remote remote = new Remote(server.url() + "/r.git", "token", null);
      race(remote, "r.git");
      sh(
          dir,
          "cd r.git; mkdir -p hooks; printf '#!/bin/sh\\necho Branches only; exit 1' > hooks/update; chmod +x hooks/update");
      try (Notes notes = open("one", remote)) {
        assertThatThrownBy(
                () -> notes.put(Map.of(first, "new"), Fixture.BY, _ -> Fixture.SIGNATURE))
            .hasMessageContainingAll("refs/notes/countersign", "Branches only")
            .hasMessageNotContaining("deliver");
      }
    }
  }

  @Test
  void aLocalRefusalNamesTheRef() {
    sh(dir, "git -C r.git update-ref refs/notes/countersign/other HEAD");
    try (Notes notes = open("one", new Remote(dir.resolve("r.git").toString(), null, null))) {
      assertThatThrownBy(() -> notes.put(Map.of(first, "new"), Fixture.BY, _ -> Fixture.SIGNATURE))
          .hasMessageContaining("The ref refs/notes/countersign of repository app");
    }
  }

  /** The other team pushes between this one's fetch and its push. */
  private void race(Remote remote, String folder) {
    AtomicBoolean raced = new AtomicBoolean();
    try (Notes mine = open("one", remote);
        Notes theirs = open("two", remote)) {
      mine.put(
          Map.of(first, "mine"),
          Fixture.BY,
          _ -> {
            if (!raced.getAndSet(true)) {
              theirs.put(Map.of(second, "theirs"), Fixture.BY, _ -> Fixture.SIGNATURE);
            }
            return Fixture.SIGNATURE;
          });
      theirs.put(Map.of(second, "theirs"), Fixture.BY, _ -> Fixture.SIGNATURE);
    }
    Path repository = dir.resolve(folder);
    assertThat(sh(repository, "git notes --ref countersign show HEAD^")).contains("mine");
    assertThat(sh(repository, "git notes --ref countersign show HEAD")).contains("theirs");
    assertThat(sh(repository, "git rev-list --count refs/notes/countersign").strip())
        .isEqualTo("2");
  }

  private Notes open(String server, Remote remote) {
    return new Clones(dir.resolve(server)).notes(Fixture.TEAM, "app", remote);
  }
}
