package org.countersign.cli.envelope;

import picocli.CommandLine.Command;

/** {@code envelope}. */
@Command(
    name = "envelope",
    description = "Send, receive and check the signed messages between peers.",
    subcommands = {VerifyEnvelopeCommand.class})
public final class EnvelopeCommand {}
