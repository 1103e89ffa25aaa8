package org.countersign.cli.peer;

import java.util.List;
import org.countersign.cli.invocation.Choice;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.peer.Way;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A peer's terms. What is left out stays as it is. */
final class TermsOptions {
  @Option(
      names = "--kinds",
      split = ",",
      paramLabel = "KIND",
      description = "What may pass: brief, result, question, answer, knowledge. At first all.")
  private @Nullable List<String> kinds;

  @Option(
      names = "--data-class",
      paramLabel = "CLASS",
      description = "The highest that may pass. At first internal.")
  private @Nullable String dataClass;

  @Option(
      names = "--per-hour",
      paramLabel = "N",
      description = "How many envelopes the peer may send in an hour. At first 120.")
  private @Nullable Integer perHour;

  @Option(
      names = "--expires",
      paramLabel = "WHEN",
      description = "A span such as 90d, a day or an instant. At first 365d.")
  private @Nullable String expires;

  @Option(
      names = "--way",
      paramLabel = "WAY",
      description = "mailbox, https or hand. At first hand.")
  private @Nullable String way;

  @Option(
      names = "--address",
      paramLabel = "URL",
      description = "Of the mailbox, or of the peer's inbox. Default: what its card says.")
  private @Nullable String address;

  @Option(
      names = "--credential-secret",
      paramLabel = "NAME",
      description = "The team's secret that opens the mailbox.")
  private @Nullable String credentialSecret;

  @Option(
      names = "--host-key",
      paramLabel = "LINE",
      description = "Of a mailbox over SSH, as ssh-keyscan prints it.")
  private @Nullable String hostKey;

  @Option(
      names = "--encrypt",
      arity = "1",
      paramLabel = "true|false",
      description = "Encrypt what is sent. At first true, except to WOUF.")
  private @Nullable Boolean encrypted;

  @Option(
      names = "--witness",
      arity = "1",
      paramLabel = "true|false",
      description = "Cosign each other's checkpoints. At first true, except with WOUF.")
  private @Nullable Boolean witness;

  TermsForm form() {
    return new TermsForm(
        kinds == null
            ? null
            : kinds.stream()
                .filter(word -> !word.isBlank())
                .map(word -> Choice.of(Kind.class, word, "a kind"))
                .toList(),
        dataClass == null ? null : Choice.of(DataClass.class, dataClass, "a data class"),
        perHour,
        expires,
        way == null ? null : Choice.of(Way.class, way, "a way"),
        address,
        credentialSecret,
        hostKey,
        encrypted,
        witness);
  }
}
