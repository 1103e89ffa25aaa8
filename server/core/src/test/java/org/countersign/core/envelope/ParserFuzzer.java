package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.core.envelope.Pair.ALDER;
import static org.countersign.core.envelope.Pair.ALDER_KEY;
import static org.countersign.core.envelope.Pair.BIRCH;
import static org.countersign.core.envelope.Pair.CEDAR_KEY;
import static org.countersign.core.envelope.Pair.FOR_PERSONS;
import static org.countersign.core.envelope.Pair.NOW;
import static org.countersign.core.envelope.Pair.body;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.age.Age;
import org.countersign.core.signature.AllowedSigners;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.team.DataClass;

/**
 * Jazzer's target. An input's first byte picks the parser. It may be refused, or give back what was
 * really signed or encrypted; any other result or exception is a finding.
 */
public final class ParserFuzzer {
  private static final byte[] MESSAGE = "message".getBytes(UTF_8);
  private static final String SPACE = "wouf-a2a";
  private static final String ID = "0".repeat(32);
  private static final List<Envelope> SIGNED =
      Stream.concat(
              Stream.of(Dialect.values())
                  .flatMap(dialect -> FOR_PERSONS.stream().map(body -> envelope(dialect, body))),
              Stream.of(
                      new Body.Receipt(ID, Body.Receipt.Outcome.DECLINED, "No."),
                      new Body.Checkpoint("note\n", 1, List.of("AAAA")))
                  .map(body -> envelope(Dialect.COUNTERSIGN, body)))
          .toList();

  private enum Parser {
    ENVELOPE,
    BODY,
    SIGNATURE,
    SIGNERS,
    AGE;

    byte[] seed(byte[] input) {
      byte[] seed = new byte[1 + input.length];
      seed[0] = (byte) List.of(values()).indexOf(this);
      System.arraycopy(input, 0, seed, 1, input.length);
      return seed;
    }
  }

  private ParserFuzzer() {}

  static List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (Envelope envelope : SIGNED) {
      byte[] line = Envelopes.seal(envelope, ALDER, null).getBytes(UTF_8);
      seeds.add(Parser.ENVELOPE.seed(line));
      seeds.add(Parser.BODY.seed(line));
    }
    String encrypted = Envelopes.seal(SIGNED.getLast(), ALDER, BIRCH.recipient());
    String signature = SshSignature.sign(MESSAGE, SPACE, ALDER).replaceAll("-.*-|\n", "");
    String signers =
        "# Peers\nalder,!b* namespaces=\"wouf-*\",valid-after=\"20200101Z\" %s\ncedar %s\n"
            .formatted(ALDER_KEY, CEDAR_KEY);
    seeds.add(Parser.ENVELOPE.seed(encrypted.getBytes(UTF_8)));
    seeds.add(Parser.SIGNATURE.seed(StrictBase64.decode(signature, "The seed")));
    seeds.add(Parser.SIGNERS.seed(signers.getBytes(UTF_8)));
    seeds.add(Parser.AGE.seed(Age.encrypt(MESSAGE, BIRCH.recipient())));
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length == 0) {
      return;
    }
    byte[] input = Arrays.copyOfRange(data, 1, data.length);
    Parser parser = Parser.values()[Math.floorMod(data[0], Parser.values().length)];
    boolean sound =
        switch (parser) {
          case ENVELOPE -> unlessRefused(() -> opensToWhatWasSigned(input));
          // Past the signature, as a trusted peer's content is.
          case BODY -> unlessRefused(() -> hasABodyOfItsKind(Sealed.parse(input)));
          case SIGNATURE -> unlessUnverifiable(() -> signer(input).equals(ALDER_KEY));
          case SIGNERS -> trustsOnlyWhatIsWritten(new String(input, UTF_8));
          case AGE ->
              unlessUnverifiable(() -> Arrays.equals(Age.decrypt(input, List.of(BIRCH)), MESSAGE));
        };
    if (!sound) {
      throw new AssertionError(parser + " accepted what nobody wrote.");
    }
  }

  private static boolean opensToWhatWasSigned(byte[] line) {
    Sealed sealed = Sealed.parse(line);
    Sender alder = new Sender(sealed.header().dialect(), Set.of(ALDER_KEY), Set.of());
    return SIGNED.contains(sealed.open(Pair.birch(alder), NOW).envelope());
  }

  private static boolean hasABodyOfItsKind(Sealed sealed) {
    return sealed.unchecked(List.of(BIRCH)).kind() == sealed.header().kind();
  }

  private static SshKey signer(byte[] blob) {
    String armoured =
        "-----BEGIN SSH SIGNATURE-----\n%s\n-----END SSH SIGNATURE-----"
            .formatted(StrictBase64.encode(blob));
    return SshSignature.signer(armoured, MESSAGE, SPACE);
  }

  private static boolean trustsOnlyWhatIsWritten(String text) {
    return new AllowedSigners(text, "signers", ZoneOffset.UTC)
        .keys("alder", SPACE, NOW).stream()
            .map(key -> key.line().substring(key.line().indexOf(' ') + 1))
            .allMatch(key -> text.lines().anyMatch(l -> l.contains("alder") && l.contains(key)));
  }

  private static boolean unlessRefused(BooleanSupplier check) {
    try {
      return check.getAsBoolean();
    } catch (Refusal e) {
      return EnvelopeFault.of(e).isPresent();
    }
  }

  private static boolean unlessUnverifiable(BooleanSupplier check) {
    try {
      return check.getAsBoolean();
    } catch (Unverifiable _) {
      return true;
    }
  }

  private static Envelope envelope(Dialect dialect, Body body) {
    Instant exp = NOW.plus(dialect.lifetime());
    return new Envelope(dialect, ID, "alder", "birch", 1, NOW, exp, DataClass.INTERNAL, null, body);
  }
}
