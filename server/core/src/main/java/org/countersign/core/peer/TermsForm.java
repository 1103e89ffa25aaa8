package org.countersign.core.peer;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Kind;
import org.countersign.core.request.Expiry;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.TypedAddresses;
import org.jspecify.annotations.Nullable;

/**
 * A peer's terms as a person gives them. What is left out stays as it is, or has its default.
 *
 * @param expires a span, a day or an instant
 * @param address without one, that of the peer's card
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TermsForm(
    @Nullable List<Kind> kinds,
    @Nullable DataClass dataClass,
    @Nullable Integer perHour,
    @Nullable String expires,
    @Nullable Way way,
    @Nullable String address,
    @Nullable String credentialSecret,
    @Nullable String hostKey,
    @Nullable Boolean encrypted,
    @Nullable Boolean witness) {
  public static final TermsForm UNCHANGED =
      new TermsForm(null, null, null, null, null, null, null, null, null, null);
  public static final int MOST_PER_HOUR = 100_000;
  private static final int MOST_DAYS = 1100;
  private static final Pattern SECRET = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");

  public static PeerTerms defaults(Dialect dialect, Instant now) {
    boolean ours = dialect == Dialect.COUNTERSIGN;
    return new PeerTerms(
        PeerTerms.KINDS,
        DataClass.INTERNAL,
        120,
        Expiry.parse("365d", now),
        PeerRoute.BY_HAND,
        ours,
        ours);
  }

  /** These over the terms that were, with the addresses of a card if there is one. */
  public PeerTerms over(
      PeerTerms before, Dialect dialect, @Nullable Introduction card, Instant now) {
    if (kinds != null
        && !kinds.stream().allMatch(kind -> kind != null && PeerTerms.KINDS.contains(kind))) {
      throw bad(
          "Terms name only the kinds that people send.",
          "Choose among brief, result, question, answer and knowledge.");
    }
    PeerTerms terms =
        new PeerTerms(
            Objects.requireNonNullElse(kinds, before.kinds()),
            Objects.requireNonNullElse(dataClass, before.dataClass()),
            Objects.requireNonNullElse(perHour, before.perHour()),
            expires == null || expires.isBlank() ? before.expiresAt() : expiry(expires, now),
            route(before.route(), card),
            Objects.requireNonNullElse(encrypted, before.encrypted()),
            Objects.requireNonNullElse(witness, before.witness()));
    if (terms.perHour() < 1 || terms.perHour() > MOST_PER_HOUR) {
      throw bad("A peer sends 1 to 100,000 envelopes an hour.", "Give as few as will do.");
    }
    if (dialect == Dialect.WOUF
        && (terms.encrypted() || terms.witness() || terms.route().way() == Way.HTTPS)) {
      throw bad(
          "WOUF has no encryption, no witnessing and no HTTPS inbox.",
          "Leave those out, and use a mailbox or carry files by hand.");
    }
    return terms;
  }

  private static Instant expiry(String typed, Instant now) {
    Instant at = Expiry.parse(typed, now);
    if (!at.isAfter(now) || at.isAfter(now.plus(Duration.ofDays(MOST_DAYS)))) {
      throw bad(
          "A pairing expires within three years from now.", "Give another expiry, such as 365d.");
    }
    return at;
  }

  private PeerRoute route(PeerRoute before, @Nullable Introduction card) {
    Way wanted = Objects.requireNonNullElse(way, before.way());
    PeerRoute kept = wanted == before.way() ? before : PeerRoute.BY_HAND;
    String secret = given(credentialSecret, kept.credentialSecret());
    String key = given(hostKey, kept.hostKey());
    String url = given(address, kept.address());
    if (wanted != Way.MAILBOX && (secret != null || key != null)) {
      throw bad(
          "Only a mailbox has a credential or a host key.",
          "Leave them out, or choose the way mailbox.");
    }
    if (wanted == Way.HAND) {
      if (url != null) {
        throw bad(
            "A file that is carried by hand needs no address.",
            "Leave it out, or choose the way mailbox or https.");
      }
      return PeerRoute.BY_HAND;
    }
    if (url == null && card != null) {
      url = wanted == Way.HTTPS ? card.inbox() : card.mailbox();
    }
    if (url == null) {
      throw bad(
          "This way needs an address.", "Give the URL of the mailbox, or of the peer's inbox.");
    }
    if (secret != null && !isName(secret)) {
      throw bad(
          "That cannot be a secret's name.",
          "Name the secret, and store its value with `countersign secret set`.");
    }
    return new PeerRoute(
        wanted,
        wanted == Way.HTTPS ? TypedAddresses.endpoint(url) : TypedAddresses.repository(url),
        secret,
        key == null ? null : TypedAddresses.hostKeys(key));
  }

  /** Many a token would pass as a name, and the whole team could then read it. */
  private static boolean isName(String secret) {
    return SECRET.matcher(secret).matches() && ScreenedText.withoutSecrets(secret).equals(secret);
  }

  /** An empty text takes the old one away. */
  private static @Nullable String given(@Nullable String typed, @Nullable String before) {
    if (typed == null) {
      return before;
    }
    return typed.isBlank() ? null : typed.strip();
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("terms-invalid", reason, remedy);
  }
}
