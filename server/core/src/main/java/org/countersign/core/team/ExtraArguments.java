package org.countersign.core.team;

import java.util.List;
import java.util.Set;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** Decides what may be added to a CLI's command line. The adapter alone sets the rest. */
public final class ExtraArguments {
  private static final int MOST = 50;
  private static final int LONGEST = 1000;

  private static final Set<String> FORBIDDEN =
      words(
          "--yolo --ignore-rules --sandbox -s --allow-dangerously-skip-permissions --permission-mode --trust");

  private static final Set<String> CLAUDES =
      words(
          """
          --tools --allowedTools --allowed-tools --disallowedTools --disallowed-tools --settings
          --setting-sources --mcp-config --strict-mcp-config --add-dir --file --agent --agents --plugin-dir
          --plugin-url --chrome --no-chrome --ide --remote-control --remote-control-session-name-prefix --bg
          --background --worktree -w --tmux --system-prompt --system-prompt-file --append-system-prompt
          --append-system-prompt-file --session-id --fork-session --no-session-persistence --resume -r
          --continue -c --from-pr --safe-mode --bare --disable-slash-commands
          --print -p --output-format --input-format --json-schema --model --fallback-model --effort --max-turns
          --permission-prompts --permission-prompt-tool --restricted --cloud --environment --teleport --desktop
          """);

  private static final Set<String> CODEXS =
      words(
          """
          -c --config -p --profile -P --permission-profile --full-auto -a --ask-for-approval --add-dir
          --ignore-user-config --enable --disable --oss --local-provider --skip-git-repo-check --ephemeral
          --strict-config -C --cd --output-schema --json -o --output-last-message --color
          -m --model --approve-for-me --worktree --cloud --env --remote --remote-auth-token-env --last --all
          resume fork review help
          """);

  private ExtraArguments() {}

  /** Returns the list, or refuses it. */
  public static List<String> checked(Harness harness, List<String> arguments) {
    if (arguments.isEmpty()) {
      return arguments;
    }
    if (harness == Harness.COMMAND) {
      throw bad("The harness command takes no extra arguments.", "Add them to its command.");
    }
    if (arguments.size() > MOST) {
      throw bad("There are more than %d extra arguments.".formatted(MOST), "Give fewer.");
    }
    boolean valueMayFollow = false;
    for (String argument : arguments) {
      requireFree(harness, argument);
      if (!argument.startsWith("-") && !valueMayFollow) {
        throw bad(
            "The argument %s is neither a flag nor a flag's value."
                .formatted(Printable.quoted(argument)),
            "Write [--flag, value] or [--flag=value].");
      }
      valueMayFollow = argument.startsWith("-") && !argument.contains("=");
    }
    return arguments;
  }

  private static void requireFree(Harness harness, String argument) {
    if (argument.length() > LONGEST || !Printable.line(argument).equals(argument)) {
      throw bad("An argument is too long or holds a control character.", "Write it on one line.");
    }
    boolean isShort = argument.startsWith("-") && !argument.startsWith("--");
    // A short flag may have its value glued on, as in -cx.
    String name =
        isShort && argument.length() > 2 ? argument.substring(0, 2) : argument.split("[= ]", 2)[0];
    if (name.startsWith("--dangerously") || FORBIDDEN.contains(name)) {
      throw Refusal.badInput(
          "argument-forbidden",
          "The argument %s is forbidden: only the server sets a CLI's permissions and sandbox."
              .formatted(Printable.quoted(name)),
          "Remove it.");
    }
    if ((harness == Harness.CLAUDE ? CLAUDES : CODEXS).contains(name)) {
      throw Refusal.badInput(
          "argument-reserved",
          "The argument %s is reserved: the server sets it for the harness %s."
              .formatted(Printable.quoted(name), harness.word()),
          "Remove it. The team file has keys for the model, effort, turns and resuming.");
    }
    // Short flags can be clustered, which would hide a reserved one behind a harmless one.
    if (isShort
        || name.equals("--")
        || (argument.startsWith("-") && argument.startsWith(" ", name.length()))) {
      throw bad(
          "The argument %s is not one long flag.".formatted(Printable.quoted(argument)),
          "Write [--flag, value] or [--flag=value].");
    }
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-argument", reason, remedy);
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }
}
