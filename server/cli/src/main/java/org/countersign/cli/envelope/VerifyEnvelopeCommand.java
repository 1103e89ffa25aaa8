package org.countersign.cli.envelope;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.EnvelopeFile;
import org.countersign.core.envelope.Header;
import org.countersign.core.signature.AllowedSigners;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code envelope verify}. */
@Command(name = "verify", description = "Check a file of envelopes, with no server.")
final class VerifyEnvelopeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "FILE",
      description = "One envelope on each line, or - for standard input.")
  private String file = "";

  @Option(
      names = "--signers",
      required = true,
      paramLabel = "FILE",
      description = "The senders' names and keys, as OpenSSH's allowed_signers file.")
  private String signersFile = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "NAME",
      description = "The recipient that each envelope must name.")
  private String recipient = "";

  @Option(
      names = "--at",
      paramLabel = "INSTANT",
      description = "Judge as at this time, such as 2027-03-15T09:00:00Z. Default: now.")
  private @Nullable String at;

  private record Accepted(
      int line, @JsonUnwrapped Header header, String signer, boolean encrypted) {}

  private record Refused(int line, String code, String reason, String remedy) {}

  private record Report(
      boolean valid, List<String> problems, List<Accepted> accepted, List<Refused> refused) {}

  VerifyEnvelopeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (file.equals("-") && signersFile.equals("-")) {
      throw Refusal.badInput(
          "usage", "Only one file can come from standard input.", "Name a file for the others.");
    }
    if (!Envelope.isName(recipient)) {
      throw Refusal.badInput(
          "usage",
          "No envelope can be for %s.".formatted(Printable.quoted(recipient)),
          "A name has 2 to 31 small letters, digits and hyphens, and begins with a letter.");
    }
    Instant now = at == null ? Instant.now() : instant(at);
    UserFiles files = new UserFiles(invocation);
    Report report = report(EnvelopeFile.verify(lines(files), signers(files), recipient, now));
    invocation.output().result(report, () -> print(report));
    return report.valid() ? 0 : 1;
  }

  private String lines(UserFiles files) {
    String text =
        EnvelopeFile.text(files.bytes(file, EnvelopeFile.MAX_BYTES), UserFiles.label(file));
    if (text.isBlank()) {
      throw Refusal.badInput(
          "no-envelope", UserFiles.label(file) + " holds no envelope.", "Check the path.");
    }
    if (text.stripLeading().startsWith("{\n")) {
      invocation
          .output()
          .progress("An envelope must be on one line. `jq -c . FILE` puts it there.");
    }
    return text;
  }

  private AllowedSigners signers(UserFiles files) {
    String label = UserFiles.label(signersFile);
    AllowedSigners signers =
        new AllowedSigners(
            files.text(signersFile, AllowedSigners.MAX_BYTES), label, ZoneId.systemDefault());
    if (signers.isEmpty()) {
      throw signers.passedOver().stream()
          .findFirst()
          .orElse(
              Refusal.badInput(
                  "bad-signers",
                  label + " holds no key.",
                  "Put each sender's name and public key in it, one sender on each line."));
    }
    signers
        .passedOver()
        .forEach(line -> invocation.output().progress("Passed over " + line.getMessage()));
    return signers;
  }

  private static Report report(List<EnvelopeFile.Verdict> verdicts) {
    List<Accepted> accepted = new ArrayList<>();
    List<Refused> refused = new ArrayList<>();
    for (EnvelopeFile.Verdict verdict : verdicts) {
      switch (verdict) {
        case EnvelopeFile.Accepted(int line, Header header, var signer, boolean encrypted) ->
            accepted.add(new Accepted(line, header, signer.fingerprint(), encrypted));
        case EnvelopeFile.Refused(int line, Refusal why) ->
            refused.add(new Refused(line, why.code(), why.reason(), why.remedy()));
      }
    }
    List<String> problems =
        refused.stream()
            .map(r -> "Line %d, %s: %s %s".formatted(r.line(), r.code(), r.reason(), r.remedy()))
            .toList();
    return new Report(refused.isEmpty(), problems, accepted, refused);
  }

  private void print(Report report) {
    Output output = invocation.output();
    output.line(report.valid() ? "Valid." : "NOT valid.");
    output.section(
        "Accepted", report.accepted().stream().map(VerifyEnvelopeCommand::describe).toList());
    output.section("Problems", report.problems());
  }

  private static String describe(Accepted accepted) {
    Header header = accepted.header();
    return "Line %d: %s %s from %s (%s), signed by %s.%s"
        .formatted(
            accepted.line(),
            header.kind().word(),
            header.id(),
            header.from(),
            header.dialect().namespace(),
            accepted.signer(),
            accepted.encrypted() ? " Its content is encrypted, and was not read." : "");
  }

  private static Instant instant(String typed) {
    try {
      return OffsetDateTime.parse(typed.strip().replace(' ', 'T')).toInstant();
    } catch (DateTimeException _) {
      throw Refusal.badInput(
          "bad-time",
          "--at needs a time with its offset, and %s is none.".formatted(Printable.quoted(typed)),
          "Write it as 2027-03-15T09:00:00Z.");
    }
  }
}
