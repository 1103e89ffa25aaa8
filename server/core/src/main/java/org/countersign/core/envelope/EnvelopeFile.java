package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.Refusal;
import org.countersign.core.signature.AllowedSigners;
import org.countersign.core.signature.SshKey;
import org.countersign.core.text.TextFile;

/** Judges a file of envelopes, one on each line, as a receiver to whom nothing has come yet. */
public final class EnvelopeFile {
  public static final int MAX_BYTES = 64 << 20;

  /** What became of the line with this number. */
  public sealed interface Verdict {
    int line();
  }

  /** An encrypted body is covered by the signature, and is not read. */
  public record Accepted(int line, Header header, SshKey signer, boolean encrypted)
      implements Verdict {}

  public record Refused(int line, Refusal refusal) implements Verdict {}

  private record Source(Dialect dialect, String name) {}

  private final AllowedSigners signers;
  private final String recipient;
  private final Instant now;
  private final Map<Source, Set<String>> ids = new HashMap<>();
  private final Map<Source, Long> lastSeq = new HashMap<>();

  private EnvelopeFile(AllowedSigners signers, String recipient, Instant now) {
    this.signers = signers;
    this.recipient = recipient;
    this.now = now;
  }

  /** However the file was saved. Each line stands alone, so a damaged byte spoils only its own. */
  public static String text(byte[] bytes, String fileName) {
    String text = TextFile.normalise(new String(bytes, TextFile.charsetOf(bytes)));
    return text.contains("BEGIN SSH SIGNATURE") ? text : TextFile.decode(bytes, fileName);
  }

  /** One verdict for each line that is not blank. */
  public static List<Verdict> verify(
      String text, AllowedSigners signers, String recipient, Instant now) {
    EnvelopeFile file = new EnvelopeFile(signers, recipient, now);
    List<Verdict> verdicts = new ArrayList<>();
    String[] lines = text.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      try {
        if (!lines[i].isBlank()) {
          verdicts.add(file.accept(i + 1, Sealed.parse(lines[i].getBytes(UTF_8))));
        }
      } catch (Refusal e) {
        verdicts.add(new Refused(i + 1, e));
      }
    }
    return verdicts;
  }

  private Accepted accept(int line, Sealed sealed) {
    Header header = sealed.header();
    Source source = new Source(header.dialect(), header.from());
    Receiver receiver = new Receiver(recipient, List.of(), _ -> sender(source));
    SshKey signer =
        sealed.encrypted()
            ? sealed.checkUnopened(receiver, now)
            : sealed.open(receiver, now).signer();
    ids.computeIfAbsent(source, _ -> new HashSet<>()).add(header.id());
    lastSeq.put(source, header.seq());
    return new Accepted(line, header, signer, sealed.encrypted());
  }

  private Optional<Sender> sender(Source source) {
    if (!signers.lists(source.name())) {
      return Optional.empty();
    }
    String namespace = source.dialect().namespace();
    return Optional.of(
        new Sender(
            source.dialect(),
            signers.keys(source.name(), namespace, now),
            signers.lapsedKeys(source.name(), namespace, now),
            ids.getOrDefault(source, Set.of())::contains,
            lastSeq.getOrDefault(source, 0L)));
  }
}
