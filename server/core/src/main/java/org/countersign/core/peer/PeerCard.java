package org.countersign.core.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;

/**
 * What a team gives a peer: its name, keys and addresses, signed by its signing key. That shows
 * only that the card is whole. Whose it is, the fingerprint shows.
 *
 * @param issue rises with each change, so that a late hand-over cannot undo a newer one
 * @param inbox the URL at which the team takes envelopes over HTTPS
 * @param mailbox the URL of a git mailbox that it offers
 */
public record PeerCard(
    String name, int issue, PublicKeys keys, @Nullable String inbox, @Nullable String mailbox) {
  public static final String NAMESPACE = "countersign-card";
  public static final int LONGEST = 32 << 10;
  private static final String HEADER = "countersign-card/1";
  private static final String BEGIN = "-----BEGIN SSH SIGNATURE-----";
  private static final String END = "-----END SSH SIGNATURE-----";
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{1,30}");
  private static final Pattern FIELD = Pattern.compile("[a-z][a-z-]{0,30}:");

  /** Refuses what an envelope could not carry as a sender's name. */
  public static String checkedName(String typed) {
    String name = typed.strip();
    if (!NAME.matcher(name).matches()) {
      throw Refusal.badInput(
          "peer-name-invalid",
          "%s cannot be a name among peers.".formatted(Printable.quoted(name)),
          "Use 2 to 31 lower-case letters, digits and hyphens, with a letter first.");
    }
    return name;
  }

  public String fingerprint() {
    return keys.fingerprint(name);
  }

  public String signedBy(SigningKey key) {
    Map<String, @Nullable String> fields = new LinkedHashMap<>();
    fields.put("name", name);
    fields.put("issue", Integer.toString(issue));
    fields.put("signing-key", keys.signing());
    fields.put("age-recipient", keys.age());
    fields.put("ledger-key", keys.ledger());
    fields.put("witness-key", keys.witness());
    fields.put("inbox", inbox);
    fields.put("mailbox", mailbox);
    String text = lines(fields);
    return text + SshSignature.sign(text.getBytes(UTF_8), NAMESPACE, key);
  }

  /**
   * Reads a card as mail and chat leave it: with other white space, quoted, or amid other text.
   * Fields that a later release adds are signed, and passed over.
   */
  public static PeerCard read(String pasted) {
    if (pasted.length() > LONGEST) {
      throw invalid("This is too long to be a card.");
    }
    String text =
        TextFile.normalise(pasted).replaceAll("(?m)^[\\h>]++", "").replaceAll("[\\h\\v]++", " ");
    int start = text.indexOf(HEADER + " ");
    if (start < 0) {
      throw invalid("This is not a card, which begins with the line countersign-card/1.");
    }
    int signature = text.indexOf(BEGIN, start);
    int end = signature < 0 ? -1 : text.indexOf(END, signature);
    if (end < 0) {
      throw invalid("The card's end is missing.");
    }
    if (text.indexOf(HEADER + " ", end) >= 0) {
      throw invalid("This holds more than one card.");
    }
    Map<String, String> fields = fields(text.substring(start + HEADER.length(), signature));
    SshKey signer = signer(text.substring(signature, end + END.length()), lines(fields));
    if (!signer.equals(Introduction.ed25519(required(fields, "signing-key")))) {
      throw altered();
    }
    return of(fields, signer);
  }

  /** Also a part of one, so that a card that was cut is never taken for a WOUF team's key. */
  static boolean resembles(String pasted) {
    return Stream.of(HEADER, "signing-key:", BEGIN).anyMatch(pasted::contains);
  }

  private static PeerCard of(Map<String, String> fields, SshKey signer) {
    String issue = required(fields, "issue");
    if (!issue.matches("[1-9][0-9]{0,8}")) {
      throw invalid("The card's issue is not a number.");
    }
    return new PeerCard(
        checkedName(required(fields, "name")),
        Integer.parseInt(issue),
        new PublicKeys(
            signer.line(),
            AgeRecipient.parse(required(fields, "age-recipient")).toString(),
            VerifierKey.parse(required(fields, "ledger-key")).toString(),
            WitnessKey.parse(required(fields, "witness-key")).toString()),
        fields.get("inbox"),
        fields.get("mailbox"));
  }

  private static SshKey signer(String signature, String signed) {
    try {
      return SshSignature.signer(signature, signed.getBytes(UTF_8), NAMESPACE);
    } catch (Unverifiable e) {
      throw altered();
    }
  }

  private static Map<String, String> fields(String text) {
    Map<String, String> fields = new LinkedHashMap<>();
    String field = null;
    for (String word : text.strip().split(" ", -1)) {
      if (FIELD.matcher(word).matches()) {
        field = word.substring(0, word.length() - 1);
        if (fields.put(field, "") != null) {
          throw altered();
        }
      } else if (field == null || !Printable.line(word).equals(word)) {
        throw altered();
      } else {
        fields.merge(field, word, (before, next) -> (before + " " + next).strip());
      }
    }
    return fields;
  }

  private static String lines(Map<String, ? extends @Nullable String> fields) {
    return fields.entrySet().stream()
        .filter(field -> field.getValue() != null)
        .map(field -> field.getKey() + ": " + field.getValue() + "\n")
        .collect(Collectors.joining("", HEADER + "\n", ""));
  }

  private static String required(Map<String, String> fields, String field) {
    String value = fields.get(field);
    if (value == null) {
      throw invalid("The card lacks its %s.".formatted(field));
    }
    return value;
  }

  private static Refusal altered() {
    return Refusal.badInput(
        "card-altered",
        "The card was changed after it was signed.",
        "Ask the peer to send it again, as a file.");
  }

  private static Refusal invalid(String reason) {
    return Refusal.badInput(
        "card-invalid", reason, "Give the peer's whole card, from its first line to its last.");
  }
}
