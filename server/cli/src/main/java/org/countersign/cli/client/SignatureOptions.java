package org.countersign.cli.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Program;
import org.countersign.cli.invocation.Scratch;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Statements;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The approver's own SSH signature, made here or brought along. */
public final class SignatureOptions {
  private static final int LARGEST = 16 << 10;

  @Option(
      names = "--sign-with",
      paramLabel = "KEY",
      description =
          "Sign the approval with this SSH key, through ssh-keygen. For an agent, name the .pub file.")
  private @Nullable String key;

  @Option(
      names = "--signature",
      paramLabel = "FILE",
      description = "A signature of the statement, made elsewhere.")
  private @Nullable String file;

  /** Null if none is wanted. The statement is printed, since it comes from the server. */
  public @Nullable String resolve(Invocation invocation, Supplier<String> statement)
      throws IOException {
    if (key != null && file != null) {
      throw Refusal.badInput(
          "usage", "--sign-with and --signature exclude each other.", "Give one of them.");
    }
    if (key == null) {
      return file == null ? null : new UserFiles(invocation).text(file, LARGEST);
    }
    String text = statement.get();
    invocation.output().progressText("Signing:\n" + text.indent(2));
    try (Scratch signed = Scratch.create();
        Scratch signature = new Scratch(Path.of(signed.path() + ".sig"))) {
      Files.writeString(signed.path(), text);
      Program.require(invocation, "ssh-keygen")
          .run(
              "-Y",
              "sign",
              "-n",
              Statements.NAMESPACE,
              "-f",
              invocation.resolve(key).toString(),
              signed.path().toString());
      return Files.readString(signature.path());
    }
  }

  /**
   * Returns the statement if it has a line that starts so. A server must not get a signature for
   * something else.
   */
  public static String naming(String statement, String lineStart) {
    String wanted = lineStart.toLowerCase(Locale.ROOT);
    String member = wanted.substring(0, wanted.indexOf(' ') + 1);
    List<String> lines =
        statement.toLowerCase(Locale.ROOT).lines().filter(line -> line.startsWith(member)).toList();
    if (lines.size() != 1 || !(lines.getFirst() + "\n").startsWith(wanted)) {
      throw Refusal.refused(
          "statement-mismatch",
          "The statement to sign is not for the %s.".formatted(lineStart.strip()),
          "Nothing was signed. Look at it again: it may have changed.");
    }
    return statement;
  }
}
