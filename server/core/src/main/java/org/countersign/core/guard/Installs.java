package org.countersign.core.guard;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.shell.Gaps;
import org.countersign.core.shell.Program;

/** The packages that a program fetches by name. A restore from manifests or locks names none. */
final class Installs {
  private static final String VALUED =
      "-r -c -e -t -w -C -F -i -n -o --requirement --constraint --editable --target --prefix --root"
          + " --python --workspace --filter --cwd --dir --directory --features --path --group --version"
          + " --index-url --extra-index-url --registry --find-links --cache --cache-dir --omit --include"
          + " --loglevel --timeout --retries --only-binary --no-binary --name --file --channel --package -p"
          + " --progress-bar --root-user-action --upgrade-strategy --trusted-host --reporter -tags -j --jobs";

  /** The subcommands by which each installs. */
  private static final Map<String, String> MANAGERS =
      Map.ofEntries(
          entry("npm", "install i add"),
          entry("pnpm", "install i add dlx"),
          entry("yarn", "add dlx"),
          entry("bun", "install i add"),
          entry("pip", "install"),
          entry("pipx", "install run"),
          entry("pipenv", "install"),
          entry("uv", "add install"),
          entry("poetry", "add"),
          entry("pdm", "add"),
          entry("conda", "install create"),
          entry("mamba", "install create"),
          entry("micromamba", "install create"),
          entry("cargo", "install add binstall"),
          entry("go", "install get"),
          entry("gem", "install"),
          entry("bundle", "add"),
          entry("composer", "require"),
          entry("apt", "install"),
          entry("apt-get", "install"),
          entry("apk", "add"),
          entry("dnf", "install"),
          entry("yum", "install"),
          entry("zypper", "install in"),
          entry("snap", "install"),
          entry("brew", "install"));

  /** Words that stand between a manager and its subcommand. */
  private static final Set<String> GROUPS = Set.of("pip", "tool", "global");

  private static final Pattern PIP = Pattern.compile("pip[0-9.]*+");
  private static final Pattern PYTHON = Pattern.compile("python[0-9.]*+");

  private Installs() {}

  /** As they are written, with their versions. A registry that is named counts as one too. */
  static Stream<String> packages(Program program) {
    return fetched(program).filter(each -> Gaps.in(each) || !isLocal(each));
  }

  private static Stream<String> fetched(Program program) {
    String name = PIP.matcher(program.name()).matches() ? "pip" : program.name();
    if (PYTHON.matcher(name).matches() && program.head("-m").values("-m").contains("pip")) {
      return fetched(program.with("pip", program.fromOperand("-m")));
    }
    if (Set.of("npx", "bunx", "uvx").contains(name)) {
      return runAtOnce(program);
    }
    if (name.equals("pacman")) {
      return program.has("-S") ? program.operands().stream() : Stream.empty();
    }
    if (!MANAGERS.containsKey(name)) {
      return Stream.empty();
    }
    Program command = program.subcommand(VALUED);
    if (name.equals("npm") && Set.of("exec", "x").contains(command.name())) {
      return runAtOnce(command);
    }
    if (GROUPS.contains(command.name())) {
      command = command.subcommand(VALUED);
    }
    List<String> operands = command.operands(VALUED);
    if (Set.of("dlx", "run").contains(command.name())) {
      operands = operands.stream().limit(1).toList();
    }
    if (name.equals("go") && command.name().equals("run")) {
      return operands.stream().filter(each -> each.contains("@"));
    }
    return Program.names(MANAGERS.get(name)).contains(command.name()) && !command.has("--dry-run")
        ? Stream.concat(
            operands.stream(),
            command.values("-e -r -i --index-url --extra-index-url --registry").stream()
                .filter(source -> source.contains("://")))
        : Stream.empty();
  }

  /** Without these signs, npx is how a program that is installed already is run. */
  private static Stream<String> runAtOnce(Program program) {
    String valued = "-p --package --from";
    List<String> named = program.head(valued).values(valued);
    String first = program.subcommand(valued).name();
    boolean fetches =
        program.name().equals("uvx")
            || program.head(valued).has("-y --yes")
            || first.lastIndexOf('@') > 0
            || first.contains(":");
    return !named.isEmpty() ? named.stream() : Stream.of(first).filter(_ -> fetches);
  }

  private static boolean isLocal(String source) {
    return source.isEmpty()
        || source.matches("(?s)([./]|file:|workspace:).*")
        || (!source.contains("://") && source.matches("(?s).*\\.(whl|tgz|tar\\.gz|gem)"));
  }
}
