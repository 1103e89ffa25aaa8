package org.countersign.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.Program;
import org.countersign.cli.invocation.Terminals;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** Calls the command line in this process, as a user whose files are all under one folder. */
public final class Cli {
  public final Map<String, String> environment = new HashMap<>();
  public final Path folder;
  private Path workingFolder;
  private byte[] input = new byte[0];
  private Terminals terminals = Terminals.NONE;

  public Cli(Path folder) {
    this.folder = folder;
    this.workingFolder = folder;
    environment.put("PATH", System.getenv("PATH"));
    environment.put("HOME", folder.resolve("user").toString());
    environment.put("COUNTERSIGN_HOME", home().toString());
    environment.put("GIT_CONFIG_NOSYSTEM", "1");
    environment.put("GIT_CEILING_DIRECTORIES", folder.getParent().toString());
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      environment.put("GIT_" + role + "_NAME", "Test");
      environment.put("GIT_" + role + "_EMAIL", "test@example.invalid");
    }
  }

  public Path home() {
    return folder.resolve("home");
  }

  public Cli in(Path workingFolder) {
    this.workingFolder = workingFolder;
    return this;
  }

  public Cli input(byte[] input) {
    this.input = input.clone();
    return this;
  }

  public Cli onTerminal() {
    terminals = new Terminals(false, true);
    return this;
  }

  public Result run(String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var in = new ByteArrayInputStream(input);
    int status = Main.run(List.of(arguments), environment, workingFolder, in, out, err, terminals);
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** For a test of a command's parts. All that they print goes to the stream. */
  public Invocation invocation(OutputStream printed) {
    Output output = new Output(printed, printed, false);
    return new Invocation(
        environment, workingFolder, InputStream.nullInputStream(), output, terminals);
  }

  public Program program(String name, Path in) {
    Optional<Program> found = Program.find(invocation(OutputStream.nullOutputStream()), name);
    if (!"1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
      assumeTrue(found.isPresent(), name + " is not installed");
    }
    return found.orElseThrow(() -> new AssertionError(name + " is not installed")).in(in);
  }

  public Path write(String file, String text) {
    try {
      Path path = folder.resolve(file);
      Files.createDirectories(path.getParent());
      return Files.writeString(path, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new repository with one commit of these files. */
  public Program repository(String name, Map<String, String> files) {
    write(name + "/README.md", "Hello\n");
    files.forEach((file, text) -> write(name + "/" + file, text));
    Program git = program("git", folder.resolve(name));
    git.run("init", "--quiet", "--initial-branch=trunk");
    commit(git);
    return git;
  }

  public static CommitId commit(Program git) {
    git.run("add", "--all");
    git.run("commit", "--quiet", "--message=Change");
    return new CommitId(git.run("rev-parse", "HEAD"));
  }

  public record Result(int status, String out, String err) {
    /** Fails unless standard output is exactly one document. */
    public JsonNode json() {
      assertThat(out).hasLineCount(1);
      return Json.MAPPER.readTree(out);
    }

    public Result exits(int expected) {
      assertThat(status).as(out + err).isEqualTo(expected);
      return this;
    }

    public String errorCode() {
      return json().at("/error/code").asString();
    }
  }
}
