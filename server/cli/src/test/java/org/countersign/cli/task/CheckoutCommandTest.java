package org.countersign.cli.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.countersign.cli.Cli;
import org.countersign.cli.ServedTest;
import org.countersign.cli.Views;
import org.countersign.cli.invocation.Program;
import org.countersign.core.CommitId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckoutCommandTest extends ServedTest {
  private static final String BRANCH = "countersign/T-1";

  private Program remote;
  private Program clone;
  private CommitId base;

  @BeforeEach
  void cloneTheRemoteAndMoveItOn() {
    remote = cli.repository("remote", Map.of(".gitignore", "local.env\n"));
    remote.run("clone", "--quiet", ".", "../clone");
    clone = remote.in(cli.folder.resolve("clone"));
    cli.write("remote/later", "x");
    base = Cli.commit(remote);
    cli.in(clone.folder());
  }

  @Test
  void fetchesTheBaseAndFollowsARewrittenHead() throws IOException {
    for (String round : List.of("first", "second")) {
      CommitId head = serveHead("work", round);
      checkout().exits(0);
      assertThat(clone.run("rev-parse", "HEAD")).isEqualTo(head.hex());
      assertThat(clone.run("branch", "--show-current")).isEqualTo(BRANCH);
      assertThat(clone.folder().resolve("work")).hasContent(round);
    }
  }

  @ParameterizedTest
  @CsvSource({"README.md,work", "work,work", "local.env,local.env"})
  void uncommittedWorkStaysAsItIs(String mine, String bots) throws IOException {
    CommitId head = serveHead(bots, "the bot's");
    cli.write("clone/" + mine, "mine");
    assertThat(checkout().exits(0).json().get("switched").asBoolean()).isFalse();
    assertThat(clone.folder().resolve(mine)).hasContent("mine");
    assertThat(clone.run("branch", "--show-current")).isEqualTo("trunk");
    assertThat(clone.run("rev-parse", BRANCH)).isEqualTo(head.hex());
  }

  @Test
  void theUsersOwnWorkOnTheBranchIsKept() throws IOException {
    serveHead("work", "first");
    checkout().exits(0);
    serveHead("work", "second");
    cli.write("clone/README.md", "mine");
    assertThat(checkout().exits(1).errorCode()).isEqualTo("uncommitted-work");
    CommitId mine = Cli.commit(clone);
    assertThat(checkout().exits(1).errorCode()).isEqualTo("branch-has-own-commits");
    assertThat(clone.run("rev-parse", BRANCH)).isEqualTo(mine.hex());
  }

  @Test
  void aHookInTheBotsTreeDoesNotRun() throws IOException {
    clone.run("config", "core.hooksPath", "hooks");
    serveHead("hooks/post-checkout", "#!/bin/sh\ntouch ran\n");
    checkout().exits(0);
    assertThat(clone.folder().resolve("ran")).doesNotExist();
    clone.run("checkout", "--quiet", "--detach");
    assertThat(clone.folder().resolve("ran")).as("git alone runs it").exists();
  }

  @Test
  void outsideARepositoryItClonesWhatIsNamed() throws IOException {
    serveHead("work", "first");
    cli.in(cli.folder);
    assertThat(checkout().exits(2).errorCode()).isEqualTo("not-a-repository");
    cli.run("task", "checkout", "T-1", "--from", "remote", "--into", "new").exits(0);
    assertThat(cli.folder.resolve("new/work")).hasContent("first");
  }

  @Test
  void aNewFolderIsClonedFromThisRepositoryEvenIfThatIsBehind() throws IOException {
    serveHead("work", "first");
    cli.run("task", "checkout", "T-1", "--into", "../new").exits(0);
    assertThat(cli.folder.resolve("new/work")).hasContent("first");
    assertThat(clone.run("branch", "--list", BRANCH)).isEmpty();
  }

  private Cli.Result checkout() {
    return cli.run("task", "checkout", "T-1", "--json");
  }

  private CommitId serveHead(String file, String text) throws IOException {
    remote.run("checkout", "--quiet", "-B", BRANCH, base.hex());
    Files.setPosixFilePermissions(
        cli.write("remote/" + file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
    remote.run("add", "--force", file);
    CommitId head = Cli.commit(remote);
    remote.run("bundle", "create", "../bundle", base + ".." + BRANCH);
    remote.run("checkout", "--quiet", "trunk");
    remote.run("branch", "-D", BRANCH);
    server
        .on(
            "GET " + Views.TASK,
            Views.task("ready").put("base", base.hex()).put("head", head.hex()))
        .on("GET " + Views.TASK + "/bundle", Files.readAllBytes(cli.folder.resolve("bundle")));
    return head;
  }
}
