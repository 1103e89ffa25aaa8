package org.countersign.cli.invocation;

import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.Home;
import org.countersign.core.Refusal;

/** One call of the command line. Commands reach the process around them only through this. */
public final class Invocation {
  private final CommonOptions options = new CommonOptions();
  private final Map<String, String> environment;
  private final Path workingFolder;
  private final InputStream in;
  private final Output output;
  private final Terminals terminals;

  public Invocation(
      Map<String, String> environment,
      Path workingFolder,
      InputStream in,
      Output output,
      Terminals terminals) {
    this.environment = Map.copyOf(environment);
    this.workingFolder = workingFolder;
    this.in = in;
    this.output = output;
    this.terminals = terminals;
  }

  public CommonOptions options() {
    return options;
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** An empty variable counts as not set. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  public Path workingFolder() {
    return workingFolder;
  }

  public InputStream in() {
    return in;
  }

  public Output output() {
    return output;
  }

  public Terminals terminals() {
    return terminals;
  }

  /** The absolute form of a path that the user typed. */
  public Path resolve(String path) {
    try {
      return workingFolder.resolve(path).normalize();
    } catch (InvalidPathException e) {
      throw Refusal.badInput(
          "bad-path",
          "`%s` cannot be a file name here.".formatted(path),
          "If it has letters beyond ASCII, set LC_ALL=C.UTF-8.");
    }
  }

  /** The value of {@code --server}. */
  public Optional<String> server() {
    return Optional.ofNullable(options.server);
  }

  /** The home folder, absolute. It need not exist yet. */
  public Home home() {
    if (options.home != null && options.home.isBlank()) {
      throw Refusal.badInput("usage", "--home is empty.", "Name a folder, or leave it out.");
    }
    return new Home(
        Optional.ofNullable(options.home)
            .or(() -> variable(Home.VARIABLE))
            .map(this::resolve)
            .orElseGet(() -> dataFolder().resolve("countersign")));
  }

  /** The user's own home folder. */
  public Path userHome() {
    return resolve(variable("HOME").orElseGet(() -> System.getProperty("user.home")));
  }

  /** A command for the user to type next, aimed at the same server as this one. */
  public String command(String arguments) {
    String target = "";
    if (options.server != null) {
      target = " --server " + ShellWord.quote(options.server);
    } else if (options.home != null) {
      target = " --home " + ShellWord.quote(home().root().toString());
    }
    return "countersign " + arguments + target;
  }

  private Path dataFolder() {
    return variable("XDG_DATA_HOME")
        .filter(folder -> folder.startsWith("/"))
        .map(this::resolve)
        .orElseGet(() -> userHome().resolve(".local/share"));
  }
}
