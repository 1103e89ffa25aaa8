package org.countersign.core.peer;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;

/** What a lead was given by another team: a card, or for WOUF its public keys. */
public record Introduction(
    String name,
    Dialect dialect,
    List<PeerKey> keys,
    @Nullable String inbox,
    @Nullable String mailbox) {
  private static final int MOST_KEYS = 10;
  private static final Pattern KEY = Pattern.compile("(?:^|\\h)(?:ssh|ecdsa|sk)-\\S++\\h++AAAA");
  private static final Pattern NAMESPACES = Pattern.compile("(?i)namespaces=\"([^\"]*+)\"");

  /**
   * Reads a card, a public key, or lines of an allowed_signers file.
   *
   * @param name of a WOUF peer, unless its lines give one name
   */
  public static Introduction read(String pasted, @Nullable String name) {
    String named = name == null || name.isBlank() ? null : PeerCard.checkedName(name);
    if (pasted.length() <= PeerCard.LONGEST
        && KEY.matcher(pasted).find()
        && !PeerCard.resembles(pasted)) {
      return wouf(pasted, named);
    }
    if (pasted.contains("PRIVATE KEY--")) {
      throw invalid("This is a private key, which must stay with its owner.");
    }
    PeerCard card = PeerCard.read(pasted);
    if (named != null && !named.equals(card.name())) {
      throw invalid("This is the card of %s, and not of %s.".formatted(card.name(), named));
    }
    return new Introduction(
        card.name(),
        Dialect.COUNTERSIGN,
        List.of(PeerKey.compared(card.keys(), card.issue())),
        card.inbox(),
        card.mailbox());
  }

  /** Of a peer's current keys, as an export has them. It names no address. */
  public static Introduction of(String name, Dialect dialect, List<PeerKey> keys) {
    if (keys.isEmpty() || keys.size() > (dialect == Dialect.WOUF ? MOST_KEYS : 1)) {
      throw invalid("This gives %s no key, or more than ten.".formatted(Printable.quoted(name)));
    }
    return new Introduction(
        PeerCard.checkedName(name),
        dialect,
        keys.stream().map(key -> checked(key, dialect)).toList(),
        null,
        null);
  }

  private static PeerKey checked(PeerKey key, Dialect dialect) {
    PublicKeys given = key.keys();
    if (given == null || given.signing() == null) {
      throw invalid("A line holds no public key.");
    }
    String signing = ed25519(given.signing()).line();
    if (dialect == Dialect.WOUF) {
      return PeerKey.compared(new PublicKeys(signing, null, null, null), 0);
    }
    var _ = AgeRecipient.parse(Objects.toString(given.age(), ""));
    var _ = VerifierKey.parse(Objects.toString(given.ledger(), ""));
    var _ = WitnessKey.parse(Objects.toString(given.witness(), ""));
    return PeerKey.compared(given, key.issue());
  }

  public String fingerprint() {
    return keys.stream().map(key -> key.keys().fingerprint(name)).collect(Collectors.joining(", "));
  }

  /** Only Ed25519 signs envelopes, so any other type is refused by name before it is trusted. */
  static SshKey ed25519(String line) {
    SshKey key = SshKey.parse(line);
    if (!key.isEd25519()) {
      throw Refusal.badInput(
          "peer-key-type",
          "Envelopes are signed with ssh-ed25519, and this key is %s.".formatted(key.type()),
          "Ask the peer for the key that signs its envelopes.");
    }
    return key;
  }

  /** A key alone has no principals. */
  private record Line(List<String> principals, String options, String key) {
    static Line of(String text) {
      Matcher key = KEY.matcher(text);
      if (!key.find()) {
        throw invalid("A line holds no public key.");
      }
      String[] before = text.substring(0, key.start()).split("\\h+", 2);
      return new Line(
          before[0].isEmpty() ? List.of() : List.of(before[0].replace("\"", "").split(",", -1)),
          before.length > 1 ? before[1] : "",
          text.substring(key.start()));
    }

    /** An option that is not kept would be a limit that is not enforced. */
    PeerKey trusted() {
      Matcher namespaces = NAMESPACES.matcher(options);
      if (!options.isEmpty()
          && !(namespaces.matches()
              && List.of(namespaces.group(1).split(",", -1)).contains(Dialect.WOUF.namespace()))) {
        throw invalid("The line has an option other than the namespace wouf-a2a.");
      }
      return PeerKey.compared(new PublicKeys(ed25519(key).line(), null, null, null), 0);
    }
  }

  private static Introduction wouf(String pasted, @Nullable String named) {
    List<Line> lines =
        TextFile.normalise(pasted)
            .replaceAll("\\h", " ")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .map(Line::of)
            .toList();
    String name = named == null ? theName(lines) : named;
    List<PeerKey> keys =
        lines.stream()
            .filter(line -> line.principals().isEmpty() || line.principals().contains(name))
            .map(Line::trusted)
            .distinct()
            .toList();
    if (keys.isEmpty() || keys.size() > MOST_KEYS) {
      throw invalid("This gives %s no key, or more than ten.".formatted(name));
    }
    return new Introduction(name, Dialect.WOUF, keys, null, null);
  }

  private static String theName(List<Line> lines) {
    List<String> names =
        lines.stream().flatMap(line -> line.principals().stream()).distinct().toList();
    if (names.size() != 1) {
      throw Refusal.badInput(
          "peer-name-needed",
          "This does not say which WOUF team is meant.",
          "Give the name that it has under [federation] in its config.ini.");
    }
    return PeerCard.checkedName(names.getFirst());
  }

  private static Refusal invalid(String reason) {
    return Refusal.badInput(
        "card-invalid",
        reason,
        "Give the peer's card, or for WOUF its public key or its line of allowed_signers.");
  }
}
