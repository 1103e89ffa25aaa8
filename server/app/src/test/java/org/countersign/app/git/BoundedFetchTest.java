package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.app.task.TestTeam;
import org.eclipse.jgit.lib.Repository;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoundedFetchTest {
  private static final String PUSH =
      """
      b=$(head -c 40K /dev/urandom | git hash-object -w --stdin)
      t=$(printf '100644 blob %s\\tenvelope.json' $b | git mktree)
      git update-ref refs/box/alder $(git -c user.name=host -c user.email=host@example.org commit-tree -m noise $t)
      """;

  @TempDir Path folder;

  @Test
  void smallFetchesAddUpAndAFullCacheIsEmptied() throws IOException {
    TestTeam.run(folder, "git", "init", "-q", "--bare", "box.git");
    try (GitHttpServer server = new GitHttpServer(folder, "token", null);
        Mailbox mailbox =
            new Clones(folder.resolve("cache"))
                .mailbox(
                    UUID.randomUUID(),
                    new Remote(server.url() + "/box.git", "token", null),
                    "box",
                    100 << 10)) {
      List<Boolean> stopped = new ArrayList<>();
      for (int push = 0; push < 4; push++) {
        TestTeam.run(folder.resolve("box.git"), "bash", "-ec", PUSH);
        stopped.add(mailbox.fetch("alder", null, null).broken() == Mailbox.Break.TOO_LARGE);
      }
      assertThat(stopped).containsExactly(false, false, true, false);
    }
  }

  @Test
  void aPackThatAnnouncesTooManyObjectsIsNotRead() throws IOException {
    byte[] header =
        ByteBuffer.allocate(12)
            .put("PACK".getBytes(US_ASCII))
            .putInt(2)
            .putInt(BoundedFetch.MOST_OBJECTS + 1)
            .array();
    try (Repository cache = new Cache(folder).repository();
        Repository bounded =
            new BoundedFetch(cache, BoundedFetch.Limit.ofMailbox(Mailbox.MOST_BYTES))) {
      assertThatThrownBy(() -> Packs.read(bounded, new ByteArrayInputStream(header)))
          .hasMessage(BoundedFetch.tooLarge().getMessage());
    }
  }
}
