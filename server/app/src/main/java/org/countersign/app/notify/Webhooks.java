package org.countersign.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.SecureRandom;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Rewrap;
import org.countersign.app.keys.Rewrapping;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.notify.WebhookSender.Receiver;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.notify.Webhook;
import org.countersign.core.notify.Webhook.MadeWebhook;
import org.countersign.core.notify.Webhook.WebhookForm;
import org.countersign.core.notify.Webhook.WebhookList;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** An organisation's webhooks. */
@Service
public final class Webhooks implements Rewrapping {
  private static final int MOST = 50;
  private static final int LONGEST_URL = 2000;

  private final SecureRandom random = new SecureRandom();
  private final Database database;
  private final Decisions decisions;
  private final Permitted permitted;
  private final WrappingKeys keys;

  @Inject
  Webhooks(Database database, Decisions decisions, Permitted permitted, WrappingKeys keys) {
    this.database = database;
    this.decisions = decisions;
    this.permitted = permitted;
    this.keys = keys;
  }

  public WebhookList list(Caller caller) {
    return database.call(
        caller.organisation(),
        tx -> {
          Overseers.require(tx, caller);
          return new WebhookList(all(tx));
        });
  }

  public MadeWebhook add(Caller caller, WebhookForm form) {
    Permits permits = permitted.of(caller.organisation());
    return database.call(
        caller.organisation(),
        tx -> {
          Changes changes = Changes.begin(tx, caller, decisions);
          String name = freeName(tx, form.name());
          String url = checked(form.url(), permits);
          String origin = URI.create(url).getScheme() + "://" + Target.ofUrl(url).orElseThrow();
          String named = form.team();
          UUID team =
              named == null
                  ? null
                  : Access.find(tx, named).orElseGet(() -> Access.team(tx, caller, named)).team();
          UUID id = UUID.randomUUID();
          byte[] bytes = new byte[32];
          random.nextBytes(bytes);
          String secret = WebhookSender.SECRET_PREFIX + Base64.getEncoder().encodeToString(bytes);
          Wrapped wrapped =
              keys.wrap(
                  KeyPurpose.NOTIFICATION,
                  (secret + " " + url).getBytes(UTF_8),
                  context(tx, id, origin, team));
          tx.update(
              "insert into webhook (id, name, origin, team_id, key_id, wrapped, since) values (?, ?, ?, ?::uuid, ?, ?, ?)",
              id,
              name,
              origin,
              team,
              wrapped.keyId(),
              wrapped.bytes(),
              decisions.now());
          changes.record("webhook-added", Map.of("webhook", id.toString(), "origin", origin));
          return new MadeWebhook(named(tx, name), secret);
        });
  }

  /** Its deliveries go with it. */
  public WebhookList remove(Caller caller, String name) {
    return database.call(
        caller.organisation(),
        tx -> {
          Changes changes = Changes.begin(tx, caller, decisions);
          Webhook webhook = named(tx, name);
          tx.update("delete from webhook where id = ?", webhook.id());
          changes.record(
              "webhook-removed",
              Map.of("webhook", webhook.id().toString(), "origin", webhook.origin()));
          return new WebhookList(all(tx));
        });
  }

  @Override
  public void rewrap(Tx tx) {
    Rewrap.table(
        tx,
        keys,
        "webhook",
        "wrapped",
        row ->
            new Rewrap.Binding(
                KeyPurpose.NOTIFICATION,
                context(
                    tx,
                    row.getObject("id", UUID.class),
                    row.getString("origin"),
                    row.getObject("team_id", UUID.class))));
  }

  Optional<Receiver> receiver(Tx tx, UUID id) {
    return tx.first(
        "select key_id, wrapped, origin, team_id from webhook where id = ?",
        row -> {
          byte[] plain =
              keys.unwrap(
                  KeyPurpose.NOTIFICATION,
                  new Wrapped(row.getString(1), row.getBytes(2)),
                  context(tx, id, row.getString(3), row.getObject(4, UUID.class)));
          String[] parts = new String(plain, UTF_8).split(" ", 2);
          return new Receiver(parts[1], parts[0]);
        },
        id);
  }

  static Webhook named(Tx tx, String name) {
    return all(tx).stream()
        .filter(one -> one.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "webhook-unknown",
                "There is no webhook named %s.".formatted(Printable.quoted(name)),
                "`countersign webhook list` shows all."));
  }

  static Refusal unencrypted(Target target) {
    return Refusal.refused(
        "not-permitted",
        "Events to %s would travel unencrypted.".formatted(target),
        "Use https, or have the operator permit that host and port.");
  }

  private static List<Webhook> all(Tx tx) {
    return tx.list(
        "select id, name, origin, (select name from team where id = team_id), since from webhook order by lower(name)",
        row ->
            new Webhook(
                row.getObject(1, UUID.class),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getObject(5, OffsetDateTime.class).toInstant()));
  }

  private static String freeName(Tx tx, String typed) {
    String name = typed.strip();
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,29}")) {
      throw Refusal.badInput(
          "bad-name",
          "%s cannot be a webhook's name.".formatted(Printable.quoted(name)),
          "Use up to 30 letters, digits, dots, hyphens and underscores, as in team-chat.");
    }
    List<Webhook> others = all(tx);
    if (others.stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
      throw Refusal.refused(
          "name-taken",
          "There already is a webhook named %s.".formatted(Printable.quoted(name)),
          "Choose another name, or remove that one.");
    }
    if (others.size() >= MOST) {
      throw Refusal.refused(
          "too-many-webhooks",
          "An organisation has at most %d webhooks.".formatted(MOST),
          "Remove one first.");
    }
    return name;
  }

  /** No refusal quotes the URL, which may hold a secret. */
  private static String checked(String typed, Permits permits) {
    URI uri;
    try {
      uri = new URI(typed.strip());
    } catch (URISyntaxException e) {
      throw badUrl();
    }
    Target target = Target.ofUrl(uri.toString()).orElseThrow(Webhooks::badUrl);
    if (typed.length() > LONGEST_URL
        || uri.getRawAuthority().contains("@")
        || uri.getRawFragment() != null) {
      throw badUrl();
    }
    String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
    Routes.requirePermit(permits, target);
    if (scheme.equals("http") && !permits.covers(target)) {
      throw unencrypted(target);
    }
    URI ascii = URI.create(uri.toASCIIString());
    return "%s://%s%s%s"
        .formatted(
            scheme,
            target.port() == (scheme.equals("http") ? 80 : 443) ? target.host() : target,
            ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath(),
            ascii.getRawQuery() == null ? "" : "?" + ascii.getRawQuery());
  }

  private static Refusal badUrl() {
    return Refusal.badInput(
        "bad-url",
        "That is not the URL of a webhook.",
        "Write it as in https://chat.example.org/hooks/abc, with no user, space or fragment.");
  }

  private static String context(Tx tx, UUID id, String origin, @Nullable UUID team) {
    return "webhook/%s/%s/%s/%s".formatted(tx.organisation(), id, team, origin);
  }
}
