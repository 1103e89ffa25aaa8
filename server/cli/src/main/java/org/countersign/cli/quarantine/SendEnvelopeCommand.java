package org.countersign.cli.quarantine;

import java.nio.file.Path;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.envelope.Kind;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.Letter;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code envelope send}. */
@Command(name = "send", description = "Send a brief, a question, an answer or knowledge to a peer.")
public final class SendEnvelopeCommand extends OfEnvelopes {
  private final UserFiles files;

  @Parameters(
      index = "0",
      paramLabel = "KIND",
      description = "brief, question, answer or knowledge.")
  private String kind = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "Its text, or - for standard input.")
  private @Nullable String file;

  @Option(names = "--to", paramLabel = "PEER", description = "The peer. A reply needs none.")
  private @Nullable String peer;

  @Option(
      names = "--reply-to",
      paramLabel = "ID",
      description = "The envelope that it answers, such as E-7.")
  private @Nullable String replyTo;

  @Option(
      names = "--page",
      paramLabel = "ID",
      description = "Send this page of the team's as knowledge, in the place of a file.")
  private @Nullable String page;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Of knowledge. Default: the file's name, or the page's title.")
  private @Nullable String name;

  @Option(
      names = "--task",
      paramLabel = "NAME",
      description = "Your name for the work that it is about. WOUF needs one.")
  private @Nullable String task;

  @Option(
      names = "--base",
      paramLabel = "SHA",
      description =
          "The whole id of the commit on which a brief's work is to build. Default: the branch's tip.")
  private @Nullable String base;

  @Option(names = "--options", paramLabel = "TEXT", description = "Those of a question.")
  private @Nullable String options;

  @Option(
      names = "--data-class",
      paramLabel = "CLASS",
      description = "public, internal, confidential or secret.")
  private @Nullable String dataClass;

  @Option(
      names = "--false-alarm",
      paramLabel = "REASON",
      description = "As an approver, exempt what the scanner has refused in this text.")
  private @Nullable String falseAlarm;

  SendEnvelopeCommand(Invocation invocation) {
    super(invocation);
    files = new UserFiles(invocation);
  }

  @Override
  public Integer call() {
    Kind what = Choice.of(Kind.class, kind, "a kind of envelope");
    Letter letter =
        new Letter(
            peer,
            what,
            file == null ? null : files.text(file, 4 * Content.LONGEST),
            replyTo,
            page,
            name == null && what == Kind.KNOWLEDGE ? fileName() : name,
            task,
            options,
            dataClass == null ? null : Choice.of(DataClass.class, dataClass, "a data class"),
            falseAlarm,
            base);
    EnvelopeLine sent = api.post(path("/envelopes"), letter, EnvelopeLine.class);
    output.result(
        sent,
        () ->
            output.line(
                "%s is queued for %s, as %s."
                    .formatted(sent.id(), sent.peer(), sent.dataClass().word())));
    return 0;
  }

  private @Nullable String fileName() {
    return file == null || file.equals("-") ? null : String.valueOf(Path.of(file).getFileName());
  }
}
