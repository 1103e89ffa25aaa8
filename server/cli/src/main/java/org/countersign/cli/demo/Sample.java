package org.countersign.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.cli.invocation.Program;
import org.countersign.core.Json;

/** The sample repository and the files that go with it, in a folder of the home. */
record Sample(Path folder, Program git) {
  private static final List<String> FILES = List.of("README.md", "check.sh", "notices/welcome.md");

  /** Makes the repository unless an earlier demo did. The user's git settings play no part. */
  static Sample in(Path folder, Program usersGit) throws IOException {
    Map<String, String> environment =
        Map.of(
            "PATH", usersGit.environment().getOrDefault("PATH", "/usr/bin:/bin"),
            "GIT_CONFIG_NOSYSTEM", "1",
            "GIT_AUTHOR_NAME", "Countersign demo",
            "GIT_AUTHOR_EMAIL", "demo@countersign.invalid",
            "GIT_COMMITTER_NAME", "Countersign demo",
            "GIT_COMMITTER_EMAIL", "demo@countersign.invalid");
    Sample sample = new Sample(folder, new Program(usersGit.file(), folder, environment));
    if (!Files.isDirectory(sample.remote())) {
      sample.create();
    }
    return sample;
  }

  Path remote() {
    return folder.resolve("notice-board.git");
  }

  String teamFile(String team, URI model) {
    return resource("team.yaml")
        .formatted(
            team,
            Json.write(remote().toString()),
            model,
            Json.write(resource("bot.sh")),
            Json.write(resource("lead.sh")));
  }

  String tip() {
    return git.in(remote()).run("rev-parse", "refs/heads/main");
  }

  String log() {
    return git.in(remote()).run("log", "--graph", "--max-count=6", "--format=%h %s", "main");
  }

  static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Sample.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void create() throws IOException {
    Path clone = folder.resolve("notice-board");
    Files.createDirectories(clone.resolve("notices"));
    for (String file : FILES) {
      Files.writeString(clone.resolve(file), resource("sample/" + file));
    }
    Program work = git.in(clone);
    work.run("init", "--quiet", "--initial-branch=main");
    work.run("add", "--all");
    work.run("commit", "--quiet", "--allow-empty", "--message=Start the notice board");
    work.run("config", "remote.origin.url", remote().toString());
    work.run("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*");
    work.run("clone", "--quiet", "--bare", ".", remote().toString());
  }
}
