package org.countersign.cli.envelope;

import org.countersign.cli.post.PostCommand;
import org.countersign.cli.quarantine.ApplyEnvelopeCommand;
import org.countersign.cli.quarantine.DeclineEnvelopeCommand;
import org.countersign.cli.quarantine.ListEnvelopesCommand;
import org.countersign.cli.quarantine.SendEnvelopeCommand;
import org.countersign.cli.quarantine.ShowEnvelopeCommand;
import org.countersign.cli.quarantine.ThreadsCommand;
import picocli.CommandLine.Command;

/** {@code envelope}. */
@Command(
    name = "envelope",
    description = "Send, receive and check the signed messages between peers.",
    subcommands = {
      ListEnvelopesCommand.class,
      ShowEnvelopeCommand.class,
      ApplyEnvelopeCommand.class,
      DeclineEnvelopeCommand.class,
      SendEnvelopeCommand.class,
      ThreadsCommand.class,
      PostCommand.Outbox.class,
      PostCommand.Pull.class,
      PostCommand.Export.class,
      PostCommand.Import.class,
      PostCommand.Resume.class,
      PostCommand.Withdraw.class,
      VerifyEnvelopeCommand.class
    })
public final class EnvelopeCommand {}
